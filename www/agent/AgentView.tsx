import type { JSX } from "preact";
import { lasting } from "../session/lasting";
import { Controls } from "../settings/Controls";
import { Layout } from "../ui/Layout";
import { Acts, useWatching } from "./Acts";
import { Claims } from "./Claims";
import { Headlines } from "./Headlines";
import { Inside } from "./Inside";
import { ManySeeds } from "./ManySeeds";
import { Spectrum } from "./Spectrum";
import { Stage } from "./Stage";
import { AgentSession } from "./session";
import "../styles/agent.css";

const theSession = lasting(() => new AgentSession());

const COMMANDS = {
  caveat:
    "The command line rounds numbers differently, so a seed may take another course there. The two " +
    "agree statistically.",
  others: [{ flags: "--seeds 20", about: "This one runs it over 20 seeds, on all cores." }],
};

const GUIDE = [
  <>
    Let it run. At episode 50 its “right” stops working: its reward, or return, falls, and climbs
    again once it finds the passage.
  </>,
  <>
    <a href="#agent?cell=all">Race all four agents</a>, and ask whether the RIIU recovers sooner
    than a plain MLP. One seed will not tell you, so run many.
  </>,
  <>
    Try <a href="#agent?world=corner">the world as the paper describes it</a>. With no passage, no
    agent can recover.
  </>,
  <>Relearning takes hundreds of steps. Under Adapting, an agent heals in a few.</>,
];

export function AgentView(): JSX.Element {
  const session = theSession();
  const { settings, player } = session;
  useWatching(player.isWatched);
  return (
    <Layout
      session={session}
      above={<Acts />}
      title="Can an agent that watches itself recover faster?"
      lead={
        <>
          The RIIU is a network that measures its own integration, and an MLP is a plain one. Each
          learns to cross a grid, in eight worlds at once. Then one of its moves <b>breaks</b>, and
          it must learn again.
          {settings.link.value === settings.homeLink &&
            " This demo's seed was chosen as typical: the RIIU's time to recover is near the median of seeds 0 to 19."}
        </>
      }
      guide={GUIDE}
      controls={<Controls settings={settings} />}
      commands={COMMANDS}
    >
      {!player.failure.value && (
        <>
          <Stage player={player} />
          <Headlines session={session} />
          <Spectrum player={player} />
          <Inside player={player} />
          <ManySeeds session={session} />
          <Claims settings={settings} summary={session.summary} />
        </>
      )}
    </Layout>
  );
}

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import type { AgentSettings, Preset, Report } from "../../pkg/later";
import { Controls } from "../settings/Controls";
import { changesOf, type SettingsState, useSettings } from "../settings/state";
import { Layout } from "../ui/Layout";
import { Problems } from "../ui/Notes";
import { Status } from "../ui/Status";
import { Toolbar } from "../ui/Toolbar";
import { Claims } from "./Claims";
import { Headlines } from "./Headlines";
import { Inside } from "./Inside";
import { ManySeeds } from "./ManySeeds";
import { Player } from "./player";
import { Spectrum } from "./Spectrum";
import { Stage } from "./Stage";
import { Seeds } from "./seeds";

const NATIVE = {
  flags: "--seeds 20",
  about:
    "The same experiment over 20 seeds, on all cores. Native rounding differs from a browser's, " +
    "so a seed may take another course there: the two agree statistically.",
};

const GUIDE = [
  <>
    Let it run. At episode 50 its “right” stops working: the return falls, and climbs again once it
    finds the passage.
  </>,
  <>
    <a href="#agent?cell=all">Race all four agents</a>, and ask whether the RIIU recovers sooner
    than a plain MLP. One seed will not tell you, so run many.
  </>,
  <>
    Try <a href="#agent?world=corner">the world as the paper describes it</a>. With no passage, no
    agent can recover.
  </>,
];

export function AgentView(): JSX.Element {
  const settings = useSettings<AgentSettings>("agent");
  const [player, seeds] = useMemo(() => {
    // A visitor who names no setting gets the demo.
    if (!location.hash.includes("?")) settings.open(demoLink(settings));
    return [new Player(settings), new Seeds(settings)] as const;
  }, [settings]);
  useLayoutEffect(() => player.start(), [player]);
  useLayoutEffect(() => seeds.start(), [seeds]);

  const pinned = useSignal<Report | undefined>(undefined);
  const source = seeds.wanted.value ? seeds : player;
  // The agent in focus at the moment of pinning.
  const pinnedTally = useMemo(
    () => pinned.value && source.summary.peek()?.tallies[player.focus.peek()],
    [pinned.value],
  );
  const failure = player.failure.value;
  return (
    <Layout
      title="Can an agent that watches itself recover faster?"
      lead={
        <>
          One network learns to cross a grid, in eight worlds at once, live in your browser. Then an
          actuator <b>breaks</b>. Watch the return collapse and come back, or break one yourself.
          {settings.link.value === demoLink(settings) &&
            " This demo's seed was chosen as typical: its latency is about the median of seeds 0 to 19."}
        </>
      }
      guide={GUIDE}
      controls={<Controls settings={settings} />}
      tools={
        <>
          <Toolbar
            settings={settings}
            report={source.result.value}
            pinned={pinned}
            native={NATIVE}
          />
          <Progress player={player} seeds={seeds} />
          <Problems messages={settings.problems.value} />
          <Problems messages={failure ? [failure] : []} retry={() => player.replay()} />
        </>
      }
    >
      {!failure && (
        <>
          <Stage player={player} />
          <Headlines player={player} pinned={pinnedTally} />
          <Spectrum player={player} />
          <Inside player={player} />
          <ManySeeds seeds={seeds} />
          <Claims settings={settings} summary={source.summary} />
        </>
      )}
    </Layout>
  );
}

function demoLink(settings: SettingsState): string {
  const defaults = Object.fromEntries(settings.rows.map((row) => [row.name, row.default]));
  const demo = settings.presets.find(({ name }) => name === "demo") as Preset;
  return settings.with({ ...defaults, ...changesOf(demo) }).link;
}

/** A component of its own, so that progress redraws nothing else. */
function Progress({ player, seeds }: { player: Player; seeds: Seeds }): JSX.Element {
  const source = seeds.wanted.value ? seeds : player;
  const played = (player.frame.value?.episode ?? 0) / player.settings.values.value.episodes;
  const share = seeds.wanted.value ? seeds.progress.value : played;
  return (
    <Status
      report={source.result.value ?? player.summary.value?.report}
      progress={source.result.value ? undefined : share}
    />
  );
}

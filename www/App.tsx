import { signal } from "@preact/signals";
import type { FunctionComponent, JSX } from "preact";
import { useEffect, useErrorBoundary, useLayoutEffect } from "preact/hooks";
import { download } from "./compute/downloads";
import { messageOf, quoted } from "./compute/errors";
import { ReservoirView } from "./reservoir/ReservoirView";
import { sessions } from "./session/session";
import { command, lastLinkTo } from "./settings/address";
import { Breakdown, Messages, SlowDownloads } from "./ui/Messages";

/** A view that is downloaded when it is first opened. */
function later(load: () => Promise<FunctionComponent>): FunctionComponent {
  const Loaded = signal<FunctionComponent | undefined>(undefined);
  // A browser remembers that a script failed, so only a reload asks for it again.
  const fail = (error: unknown) => (): JSX.Element => <Breakdown text={messageOf(error)} />;
  const fetchView = async (): Promise<void> => {
    Loaded.value ??= await download("this view", load).catch(fail);
  };
  return () => {
    useEffect(() => void fetchView(), []);
    return Loaded.value ? <Loaded.value /> : null;
  };
}

const AgentView = later(async () => (await import("./agent/AgentView")).AgentView);
const AdaptView = later(async () => (await import("./adapt/AdaptView")).AdaptView);
const NetworkView = later(async () => (await import("./network/NetworkView")).NetworkView);
const ScoreboardView = later(
  async () => (await import("./scoreboard/ScoreboardView")).ScoreboardView,
);
const YourDataView = later(async () => (await import("./data/YourDataView")).YourDataView);
const GroupView = later(async () => (await import("./group/GroupView")).GroupView);
const PapersView = later(async () => (await import("./papers/PapersView")).PapersView);
const SignalView = later(async () => (await import("./signal/SignalView")).SignalView);

/** Each view is named by its experiment, as links are. Views of one label share a tab. */
const VIEWS: { command: string; label: string; View: FunctionComponent }[] = [
  { command: "reservoir", label: "Reservoir", View: ReservoirView },
  { command: "forecast", label: "Reservoir", View: SignalView },
  { command: "phi", label: "Your data", View: YourDataView },
  { command: "group", label: "Your data", View: GroupView },
  { command: "iit", label: "Network", View: NetworkView },
  { command: "agent", label: "Agent", View: AgentView },
  { command: "adapt", label: "Agent", View: AdaptView },
  { command: "papers", label: "Papers", View: PapersView },
  { command: "scoreboard", label: "Scoreboard", View: ScoreboardView },
];

/** For each tab, the view that it leads to: the one that was open last. */
const tabs = new Map<string, string>();
for (const { label, command } of VIEWS) tabs.set(label, tabs.get(label) ?? command);

function isAtWork(label: string): boolean {
  return VIEWS.some(
    (view) => view.label === label && sessions.value[view.command]?.work.state.value === "running",
  );
}

/** A view begins at its top, and one that breaks says so. */
function Opened({ View }: { View: FunctionComponent }): JSX.Element {
  const [error] = useErrorBoundary();
  useLayoutEffect(() => scrollTo(0, 0), []);
  return error ? (
    <Breakdown text={`This view could not be drawn: ${messageOf(error)}`} />
  ) : (
    <View />
  );
}

export function App(): JSX.Element {
  const current = VIEWS.find((view) => view.command === command.value);
  if (current) tabs.set(current.label, current.command);
  useLayoutEffect(() => {
    document.title = current ? `${current.label} · phiscope` : "phiscope";
  }, [current]);
  return (
    <>
      <header class="masthead">
        <p class="brand">
          <span aria-hidden="true">Φ</span>phiscope
        </p>
        <nav aria-label="Views">
          {[...tabs].map(([label, command]) => (
            <a
              key={label}
              href={lastLinkTo(command)}
              aria-current={label === current?.label ? "page" : undefined}
              title={label !== current?.label && isAtWork(label) ? "It is still working." : ""}
            >
              {label}
            </a>
          ))}
        </nav>
      </header>
      <main>
        {current ? (
          <Opened key={current.command} View={current.View} />
        ) : (
          <div class="intro">
            <h1>No such view</h1>
            <Messages
              messages={[
                { text: `There is no view named ${quoted(command.value)}. Choose one above.` },
              ]}
            />
          </div>
        )}
        <SlowDownloads />
      </main>
      <footer>
        The Network view computes the exact Φ of integrated information theory. Every other Φ here
        is a proxy, which is a statistical stand-in, and{" "}
        <a href="#papers?study=calibration">a study</a> says how well each tracks it. None of them
        shows that anything is conscious. All computing happens in your browser.
      </footer>
    </>
  );
}

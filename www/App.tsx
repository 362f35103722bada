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
const ScoreboardView = later(
  async () => (await import("./scoreboard/ScoreboardView")).ScoreboardView,
);
const YourDataView = later(async () => (await import("./data/YourDataView")).YourDataView);
const PapersView = later(async () => (await import("./papers/PapersView")).PapersView);

/** Each view is named by its experiment, as links are. */
const VIEWS: { command: string; label: string; View: FunctionComponent }[] = [
  { command: "reservoir", label: "Reservoir", View: ReservoirView },
  { command: "agent", label: "Agent", View: AgentView },
  { command: "scoreboard", label: "Scoreboard", View: ScoreboardView },
  { command: "phi", label: "Your data", View: YourDataView },
  { command: "papers", label: "Papers", View: PapersView },
];

function isAtWork(command: string): boolean {
  return sessions.value[command]?.work.state.value === "running";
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
          {VIEWS.map((view) => (
            <a
              key={view.command}
              href={lastLinkTo(view.command)}
              aria-current={view === current ? "page" : undefined}
              title={view !== current && isAtWork(view.command) ? "It is still working." : ""}
            >
              {view.label}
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
        Every Φ here is a statistical proxy, computed from how a system's states vary together. None
        is the exact Φ of integrated information theory, and none says anything about consciousness.
        All computing happens in your browser.
      </footer>
    </>
  );
}

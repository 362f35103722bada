import { signal } from "@preact/signals";
import type { FunctionComponent, JSX } from "preact";
import { useEffect } from "preact/hooks";
import { messageOf } from "./compute/errors";
import { ReservoirView } from "./reservoir/ReservoirView";
import { command, lastLinkTo } from "./settings/address";
import { Problems } from "./ui/Notes";

/** A view that is downloaded when it is first opened. */
function later(load: () => Promise<FunctionComponent>): FunctionComponent {
  const Loaded = signal<FunctionComponent | undefined>(undefined);
  const fail = (error: unknown) => (): JSX.Element => (
    <Problems messages={[messageOf(error)]} retry={() => location.reload()} />
  );
  const fetchView = async (): Promise<void> => {
    Loaded.value ??= await load().catch(fail);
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

/** Each view is named by its experiment, as links are. The first is the home page. */
const VIEWS: { command: string; label: string; View: FunctionComponent }[] = [
  { command: "reservoir", label: "Reservoir", View: ReservoirView },
  { command: "agent", label: "Agent", View: AgentView },
  { command: "scoreboard", label: "Scoreboard", View: ScoreboardView },
  { command: "phi", label: "Your data", View: YourDataView },
  { command: "papers", label: "Papers", View: PapersView },
];

export function App(): JSX.Element {
  const current = VIEWS.find((view) => view.command === command.value || !command.value);
  useEffect(() => {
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
            >
              {view.label}
            </a>
          ))}
        </nav>
      </header>
      <main>
        {current ? (
          <current.View key={current.command} />
        ) : (
          <div class="intro">
            <h1>No such view</h1>
            <Problems
              messages={[
                `There is no view named “${command.value.slice(0, 60)}”. Choose one above.`,
              ]}
            />
          </div>
        )}
      </main>
      <footer>
        Every Φ here is a statistical proxy, computed from how a system's states vary together. None
        is the exact Φ of integrated information theory, and none says anything about consciousness.
        All computing happens in your browser.
      </footer>
    </>
  );
}

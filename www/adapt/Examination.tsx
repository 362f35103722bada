import type { JSX } from "preact";
import type { Cell, Report, Value } from "../../pkg/later";
import { Figure, type Headline, said, valueIn } from "../ui/Figure";
import { Table } from "../ui/Table";
import type { AdaptSession } from "./session";
import { labelOf } from "./words";

const HEADLINES: Headline[] = [
  {
    metric: "repair_steps",
    title: "Repair",
    unit: "steps",
    digits: 0,
    meaning:
      "The time from the fault until useful moves are back to 90\u00a0% of their old rate, for five steps in a row.",
  },
  {
    metric: "useful_final",
    title: "Useful moves at the end",
    unit: "of all moves",
    digits: 3,
    meaning:
      "A move is useful if it nears the goal. This counts the last ten of 64 steps, and the fault came after 16.",
  },
  {
    metric: "self_model_faulty_accuracy",
    title: "Knows its fault",
    unit: "of the time",
    digits: 3,
    meaning: "How often, at the end, it rightly predicts what a faulty actuator does.",
  },
];

function cellsOf(report: Report): Cell[] {
  const named = String(report.settings.cell);
  return (named === "all" ? "riiu,riiu-no-meta,gru,mlp" : named).split(",") as Cell[];
}

function nameIn(report: Report, cell: Cell, metric: string): string {
  return cellsOf(report).length > 1 ? `${cell.replaceAll("-", "_")}_${metric}` : metric;
}

/** The same agents in 1,024 lives, on each kind of fault and with each part silenced. */
export function Examination({ session }: { session: AdaptSession }): JSX.Element | null {
  const { settings } = session;
  const [report, pinned] = [session.shown.value?.report, session.pinned.value?.report];
  if (!report) return null;
  const cells = cellsOf(report);
  const [first = "riiu"] = cells;
  const of = (cell: Cell, metric: string, from = report): Value =>
    valueIn(from, nameIn(from, cell, metric)) as Value;
  const optionsOf = (setting: string): { name: string; label: string }[] => {
    const { kind } = settings.row(setting);
    return "options" in kind ? kind.options : [];
  };
  const outcome = (cell: Cell, name: string): JSX.Element => (
    <>
      {said(of(cell, `${name}repair_steps`), (steps) => `repaired in ${steps} steps`)}
      <small>
        {said(
          of(cell, `${name}useful_final`),
          (share) => `${(100 * share).toFixed(1)} % useful at the end`,
        )}
      </small>
    </>
  );
  const hasRow = (name: string): boolean =>
    nameIn(report, first, `${name}useful_final`) in report.figures;
  const rows = [
    ...optionsOf("fault").map(({ name, label }) => [`${name}_`, label]),
    ...optionsOf("lesion").map(({ name, label }) => [
      `without_${name}_`,
      `Silenced: ${label.replace("The", "the")}`,
    ]),
  ] as [string, string][];
  const fault = optionsOf("fault")
    .find(({ name }) => name === report.settings.fault)
    ?.label.toLowerCase();
  return (
    <>
      <h2 class="wide part">
        The examination: {labelOf(settings, first)} in 1,024 lives, with {fault}
      </h2>
      {HEADLINES.map((headline) => (
        <Figure
          key={headline.metric}
          headline={headline}
          value={of(first, headline.metric)}
          caveat={session.caveat.value}
          pinned={pinned && of(first, headline.metric, pinned)}
        />
      ))}
      <section class="card wide examination">
        <h2>Each agent on each fault, and what the RIIU's healing rests on</h2>
        <Table
          headings={["Examination", ...cells.map((cell) => labelOf(settings, cell))]}
          rows={rows
            .filter(([name]) => hasRow(name))
            .map(([name, label]) => [
              label,
              ...cells.map((cell) =>
                nameIn(report, cell, `${name}useful_final`) in report.figures
                  ? outcome(cell, name)
                  : "–",
              ),
            ])}
        />
        <p class="help">
          A silenced part is cut off after practice, and the agent then meets {fault}. These are
          single agents. The study <a href="#papers?study=adaptation">Healing without learning</a>{" "}
          has ten of each kind.
        </p>
      </section>
    </>
  );
}

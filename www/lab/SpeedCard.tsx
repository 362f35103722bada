import { signal } from "@preact/signals";
import type { JSX } from "preact";
import type { Report } from "../../pkg/phiscope";
import { signalWorker } from "../compute/workers";
import { Job, type Work } from "../session/job";
import { lasting } from "../session/lasting";
import { numberIn } from "../ui/Figure";
import { Table } from "../ui/Table";

const RESERVOIRS = ["small", "plain", "channels"];

/** `phiscope speed`, which is run only on request. */
class SpeedTest {
  readonly report = signal<Report | undefined>(undefined);
  readonly work = new Job(
    (signal) => this.measure(signal),
    () => {},
  );
  private readonly worker = signalWorker("timer");

  constructor() {
    this.work.stop();
  }

  private async measure(signal: AbortSignal): Promise<void> {
    this.report.value = undefined;
    const time = (port: MessagePort): Promise<Report> =>
      this.worker.run(signal, (api) => api.run("#speed", port));
    this.report.value = await this.work
      .showProgress(signal, time, { isSteady: true })
      .finally(() => this.worker.release());
  }
}

const theTest = lasting(() => new SpeedTest());

/** `others` is the view's own work, which is held back meanwhile so that it spoils no time. */
export function SpeedCard({ others }: { others: Work }): JSX.Element {
  const { work, report } = theTest();
  const isRunning = work.state.value === "running";
  const start = (): void => {
    const wasBusy = others.state.value === "running";
    others.stop();
    work.resume();
    const forget = work.state.subscribe((state) => {
      if (state === "running") return;
      forget();
      if (wasBusy && others.state.peek() === "stopped") others.resume();
    });
  };
  return (
    <section class="card wide" aria-label="Speed on this machine" aria-busy={isRunning}>
      <h2>
        Speed on this machine{" "}
        {isRunning && (
          <span class="tag">{Math.floor(100 * (work.progress.value ?? 0))} % timed</span>
        )}
      </h2>
      <p class="help">
        Fits three reservoirs to 300,000 random letters, first on the processor (CPU) and then on
        the graphics card (GPU), and checks that both give the same result. It may take a minute.
      </p>
      <div class="buttons">
        <button type="button" onClick={isRunning ? () => work.stop() : start}>
          {isRunning ? "Stop timing" : "Time the CPU and the GPU"}
        </button>
      </div>
      {work.failure.value && (
        <p class="note" role="alert">
          {work.failure.value}
        </p>
      )}
      {report.value && <Timings report={report.value} />}
    </section>
  );
}

function Timings({ report }: { report: Report }): JSX.Element {
  const cell = (metric: string, unit: string): string =>
    numberIn(report, metric)?.toFixed(2).concat(unit) ?? "–";
  const row = (name: string): string[] => {
    const agrees = report.metrics[`${name}_agrees`];
    return [
      String(report.metrics[`${name}_reservoir`]),
      cell(`${name}_cpu_seconds`, " s"),
      cell(`${name}_gpu_seconds`, " s"),
      cell(`${name}_speedup`, "×"),
      agrees === null ? "–" : agrees ? "yes" : "NO",
    ];
  };
  return (
    <>
      <Table
        headings={["Reservoir", "CPU", "GPU", "Speed-up", "They agree"]}
        rows={RESERVOIRS.map(row)}
      />
      <p class="help">{report.notes.map(({ text }) => text).join(" ")}</p>
    </>
  );
}

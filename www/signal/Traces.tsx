import type { JSX } from "preact";
import type { Drawing } from "../../pkg/signal";
import { Chart } from "../ui/Chart";
import { save } from "../ui/save";
import { colour } from "../ui/theme";
import type { SignalSession } from "./session";

/** The first target over time, as it was and as it was forecast. */
export function Traces({
  session,
  drawing,
}: {
  session: SignalSession;
  drawing: Drawing;
}): JSX.Element {
  const {
    names: [name = ""],
    truth: [truth = []],
    forecasts: [forecasts = []],
    valid_steps,
  } = drawing;
  const [low, high] = [Math.min(...truth), Math.max(...truth)];
  const hasFailed = valid_steps !== null && valid_steps < truth.length;
  const savePredictions = async (): Promise<void> =>
    save(
      session,
      "predictions.csv",
      new Blob([(await session.predictions()) ?? ""], { type: "text/csv" }),
    );
  return (
    <section class="card wide traces">
      <h2>
        {valid_steps === null ? "Its forecasts of unseen rows" : "The same free run, over time"}
        <button
          type="button"
          disabled={!session.result.value}
          onClick={() => savePredictions().catch((error) => session.work.fail(error))}
        >
          ↓ Predictions
        </button>
      </h2>
      {hasFailed && (
        <p class="help">At the upright line, after {valid_steps} steps, it parts from the truth.</p>
      )}
      <Chart
        description={`${name} as it was and as it was forecast`}
        x={truth.map((_, step) => step + 1)}
        lines={[
          { label: "truth", colour: "blue", style: "line", values: truth },
          { label: "reservoir", colour: "orange", style: "line", values: forecasts },
        ]}
        xLabel="Step"
        yLabel={name}
        yRange={[low - (high - low) / 8, high + (high - low) / 8]}
        height={valid_steps === null ? 280 : 150}
        digits={3}
        decorate={({ ctx, bbox, valToPos }) => {
          if (!hasFailed) return;
          ctx.fillStyle = colour("ink");
          ctx.fillRect(
            valToPos(valid_steps, "x", true),
            bbox.top,
            devicePixelRatio * 1.5,
            bbox.height,
          );
        }}
      />
    </section>
  );
}

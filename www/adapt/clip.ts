import type { Scene } from "../../pkg/later";
import { sleep } from "../session/grace";
import { colour } from "../ui/theme";
import { drawAgent, HEIGHT, WIDTH } from "./drawing";

const PIXELS_A_SQUARE = 72;
const MARGIN = 0.25;
const [FRAMES_A_STEP, STEP_MS] = [5, 200];
/** A clip has this many steps at most, beginning this many before the last event. */
const [MAX_STEPS, LEAD] = [40, 8];

/** A video of the last event and what followed. Browsers record only as fast as it plays. */
export async function recordClip(scenes: Scene[], labels: string[]): Promise<Blob> {
  const canvas = document.createElement("canvas");
  canvas.width = 2 * Math.ceil((labels.length * (WIDTH + 2 * MARGIN) * PIXELS_A_SQUARE) / 2);
  canvas.height = 2 * Math.ceil(((HEIGHT + 2 * MARGIN) * PIXELS_A_SQUARE) / 2);
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  pen.fillStyle = colour("card");
  pen.fillRect(0, 0, canvas.width, canvas.height);
  const recorder = new MediaRecorder(canvas.captureStream());
  const recorded = new Promise<Blob>((resolve, reject) => {
    recorder.ondataavailable = ({ data }) => resolve(data);
    recorder.onerror = () => reject(new Error("The clip could not be recorded."));
  });
  recorder.start();

  const event = scenes.findLastIndex(({ events }) => events.length > 0);
  const first = Math.max(0, event < 0 ? scenes.length - MAX_STEPS : event - LEAD);
  for (let step = first + 1; step <= Math.min(scenes.length, first + MAX_STEPS); step++) {
    for (let frame = 1; frame <= FRAMES_A_STEP; frame++) {
      for (const [index, label] of labels.entries()) {
        pen.setTransform(PIXELS_A_SQUARE, 0, 0, PIXELS_A_SQUARE, 0, 0);
        pen.translate(index * (WIDTH + 2 * MARGIN) + MARGIN, MARGIN);
        drawAgent(pen, scenes.slice(0, step), index, label, frame / FRAMES_A_STEP);
      }
      await sleep(STEP_MS / FRAMES_A_STEP);
    }
  }
  recorder.stop();
  return recorded;
}

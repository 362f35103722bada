import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Actuator, Scene } from "../../pkg/later";
import { Speed } from "../agent/Speed";
import { ACTUATORS, ARROWS } from "../agent/words";
import { messageOf } from "../compute/errors";
import { save } from "../ui/save";
import { isDark, prefersStillness } from "../ui/theme";
import { recordClip } from "./clip";
import { drawAgent, HEIGHT, WIDTH } from "./drawing";
import { type AdaptSession, PACES } from "./session";
import { labelOf, said } from "./words";

const PIXELS_A_SQUARE = 130;
const USUAL_WATCH = 400;
/** A move takes this share of the time between two steps, and no longer than this many milliseconds. */
const [GLIDE_SHARE, MAX_GLIDE_MS] = [0.75, 300];

interface Props {
  session: AdaptSession;
}

/** The agents, and the buttons that run and harm them. */
export function Arena({ session }: Props): JSX.Element {
  const { settings, work } = session;
  const scenes = session.scenes.value;
  const { watch, model } = settings.values.value;
  const glide = prefersStillness.value
    ? 0
    : Math.min(MAX_GLIDE_MS, (1000 * GLIDE_SHARE) / session.pace.value);
  const isPreparing = !session.isReady.value && work.state.value === "running";
  return (
    <section class="card wide arena" aria-label="The agents" data-step={scenes.length}>
      <Transport session={session} />
      <div class="agents">
        {scenes.at(-1)?.agents.map(([cell], index) => (
          <Panel
            key={cell}
            scenes={scenes}
            index={index}
            label={labelOf(settings, cell)}
            glide={glide}
          />
        ))}
        {isPreparing && (
          <p class="help">
            {model ? "Fetching the agents…" : "The agents are practising, one after another…"}
          </p>
        )}
        {watch === 0 && (
          <button type="button" onClick={() => settings.change({ watch: USUAL_WATCH })}>
            Watch them
          </button>
        )}
      </div>
      <Harm session={session} />
    </section>
  );
}

function Panel(props: {
  scenes: Scene[];
  index: number;
  label: string;
  glide: number;
}): JSX.Element {
  const { scenes, index, label, glide } = props;
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const pen = canvas.current?.getContext("2d") as CanvasRenderingContext2D;
    const start = performance.now();
    let frame = 0;
    const draw = (): void => {
      const share = glide > 20 ? Math.min(1, (performance.now() - start) / glide) : 1;
      pen.setTransform(PIXELS_A_SQUARE, 0, 0, PIXELS_A_SQUARE, 0, 0);
      drawAgent(pen, scenes, index, label, share);
      if (share < 1) frame = requestAnimationFrame(draw);
    };
    draw();
    return () => cancelAnimationFrame(frame);
  }, [scenes, isDark.value]);
  const sight = scenes.at(-1)?.agents[index]?.[1];
  return (
    <canvas
      ref={canvas}
      width={WIDTH * PIXELS_A_SQUARE}
      height={HEIGHT * PIXELS_A_SQUARE}
      role="img"
      aria-label={`${label} has reached ${sight?.goals_reached} goals. Its last move, “${sight?.action}”, was ${sight?.is_useful ? "useful" : "wasted"}.`}
    />
  );
}

function Transport({ session }: Props): JSX.Element {
  const { playing, pace, settings } = session;
  const [scenes, hasEnded, isRecording] = [
    session.scenes.value,
    session.hasEnded.value,
    useSignal(false),
  ];
  const toggle = (): void => {
    if (hasEnded) session.restart();
    else playing.value = !playing.value;
  };
  const step = (): void => {
    playing.value = false;
    void session.step();
  };
  const saveClip = async (): Promise<void> => {
    isRecording.value = true;
    const labels = scenes[0]?.agents.map(([cell]) => labelOf(settings, cell)) ?? [];
    await recordClip(scenes, labels).then(
      (clip) => save(session, clip.type.includes("mp4") ? "mp4" : "webm", clip),
      (error: unknown) => settings.refuse([{ text: messageOf(error) }]),
    );
    isRecording.value = false;
  };
  return (
    <div class="buttons transport">
      <button type="button" class="primary" onClick={toggle}>
        {hasEnded ? "Replay" : playing.value ? "Pause" : "Play"}
      </button>
      <button type="button" disabled={hasEnded} onClick={step}>
        Step
      </button>
      <button type="button" onClick={() => session.restart()}>
        Restart
      </button>
      <button
        type="button"
        disabled={isRecording.value || scenes.length < 2}
        onClick={saveClip}
        aria-label="Download clip"
      >
        {isRecording.value ? "Recording…" : "↓ Clip"}
      </button>
      <Speed speed={pace} speeds={PACES} />
      <p class="clock">
        step <b>{scenes.length}</b> of {settings.values.value.watch}
      </p>
    </div>
  );
}

function Harm({ session }: Props): JSX.Element {
  /** While two are being chosen to swap, those chosen so far. */
  const swapping = useSignal<Actuator[] | undefined>(undefined);
  const scenes = session.scenes.value;
  const body = scenes.at(-1)?.agents[0]?.[1].body;
  const isIdle = !body || session.hasEnded.value;
  const harm = (mishap: string): void => {
    swapping.value = undefined;
    void session.intervene(mishap);
  };
  const press = (actuator: Actuator): void => {
    const [first] = swapping.value ?? [];
    if (!swapping.value) harm(`dead-${actuator}`);
    else if (first && first !== actuator) harm(`swap-${first}-${actuator}`);
    else swapping.value = first ? [] : [actuator];
  };
  const last = scenes.findLast(({ events }) => events.length > 0);
  return (
    <div class="buttons actuators">
      {ACTUATORS.map((actuator, place) => {
        const effect = body ? body[place] : actuator;
        return (
          <button
            key={actuator}
            type="button"
            class={effect === actuator ? undefined : "broken"}
            disabled={isIdle || (!effect && !swapping.value)}
            aria-pressed={swapping.value?.includes(actuator)}
            onClick={() => press(actuator)}
          >
            <span aria-hidden="true">{effect ? ARROWS[effect] : "✕"}</span>{" "}
            {swapping.value
              ? `Swap ${actuator}`
              : effect
                ? `Kill ${actuator}`
                : `${actuator} is dead`}
          </button>
        );
      })}
      <button
        type="button"
        disabled={isIdle}
        aria-pressed={swapping.value !== undefined}
        onClick={() => {
          swapping.value = swapping.value ? undefined : [];
        }}
      >
        Swap two…
      </button>
      <button
        type="button"
        disabled={isIdle}
        title="Mend the body, and clear the memory"
        onClick={() => harm("renew")}
      >
        Start afresh
      </button>
      <p class="help" role="status">
        {swapping.value && "Choose the two to swap. "}
        {last
          ? `After step ${last.step - 1}: ${last.events.map(said).join(", ")}.`
          : "All four actuators work."}
      </p>
    </div>
  );
}

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import type { Frame, Snapshot } from "../../pkg/later";
import { Grid } from "./Grid";
import { News } from "./News";
import { type Player, SPEEDS } from "./player";
import { Speed } from "./Speed";
import { ARROWS, COLOURS } from "./words";

/** Above this many steps a second, a gliding agent would only lag behind. */
const FASTEST_GLIDE = 20;

interface Props {
  player: Player;
}

/** The worlds, and the buttons that run and break them. */
export function Stage({ player }: Props): JSX.Element {
  const pointed = useSignal("");
  const frame = player.frame.value;
  const agent = frame?.agents[player.focus.value];
  const tallies = player.summary.value?.tallies ?? [];
  const speed = player.playing.value ? player.speed.value : Math.min(...SPEEDS);
  const glide = speed > FASTEST_GLIDE ? 0 : Math.min(250, 800 / speed);
  return (
    <section
      class="card wide stage"
      aria-label="The worlds"
      data-struck={player.isStruck.value || undefined}
      style={{ "--glide": `${glide}ms` }}
    >
      <Transport player={player} />
      <News tallies={tallies} isStruck={player.isStruck.value} />
      {frame && agent && (
        <>
          <div class="worlds">
            {tallies.map(({ cell, label }, index) => {
              const own = frame.agents[index] ?? agent;
              return (
                <div key={cell} class="racer" style={{ "--agent": `var(--${COLOURS[cell]})` }}>
                  <button
                    type="button"
                    aria-pressed={index === player.focus.value}
                    title="Show this agent's figures and insides"
                    onClick={() => {
                      player.chosen.value = cell;
                    }}
                  >
                    <i /> {label}
                  </button>
                  {own.walkers.map((walker, world) => (
                    <Grid
                      key={world}
                      plan={frame.plan}
                      walker={walker}
                      broken={own.broken}
                      pointed={pointed}
                    />
                  ))}
                </div>
              );
            })}
          </div>
          <p class="scale key">
            <span>
              <b class="goal">★</b> goal
            </span>
            {frame.plan.passage && (
              <span>
                <b class="passage">⇢</b> passage, entered by “{frame.plan.passage.by}”
              </span>
            )}
            <span>
              <b>▸</b> each move's chance on the last visit
            </span>
            <span>
              <b class="broken">▸</b> a broken move
            </span>
            <output aria-live="off">{pointed}</output>
          </p>
          <Actuators player={player} frame={frame} agent={agent} />
        </>
      )}
    </section>
  );
}

function Transport({ player }: Props): JSX.Element {
  const [frame, finished] = [player.frame.value, player.finished.value];
  const toggle = (): void => {
    if (finished) player.replay();
    else player.playing.value = !player.playing.value;
  };
  return (
    <div class="buttons transport">
      <button type="button" class="primary" onClick={toggle}>
        {finished ? "Replay" : player.playing.value ? "Pause" : "Play"}
      </button>
      <button type="button" disabled={finished} onClick={() => player.step()}>
        Step
      </button>
      <button type="button" onClick={() => player.replay()}>
        Restart
      </button>
      <Speed speed={player.speed} speeds={SPEEDS} />
      <p class="clock" data-episode={frame?.episode} data-step={frame?.step}>
        episode <b>{frame?.episode}</b> of {player.settings.values.value.episodes}, step{" "}
        <b>{frame?.step}</b>
      </p>
    </div>
  );
}

function Actuators({
  player,
  frame,
  agent,
}: Props & { frame: Frame; agent: Snapshot }): JSX.Element {
  const { events } = player.settings.values.value;
  const broken = agent.broken.map((actuator) => `“${actuator}”`).join(" and ");
  const route = agent.route ? `The shortest route is ${agent.route} steps.` : "No route is left.";
  return (
    <>
      <div class="buttons actuators">
        {frame.plan.moves.map((actuator) => {
          const works = !agent.broken.includes(actuator);
          return (
            <button
              key={actuator}
              type="button"
              class={works ? undefined : "broken"}
              disabled={frame.finished}
              onClick={() => player.intervene(actuator, works)}
            >
              <span aria-hidden="true">{ARROWS[actuator]}</span> {works ? "Break" : "Repair"}{" "}
              {actuator}
            </button>
          );
        })}
        <p class="help" role="status">
          {broken ? <b class="broken">Broken: {broken}.</b> : "All four actuators work."} {route}
        </p>
      </div>
      {events && (
        <p class="help events">
          The link replays <code>{events.replaceAll(",", ", ")}</code> (each time is written as
          episode.step).{" "}
          <button type="button" onClick={() => player.settings.change({ events: "" })}>
            Forget these
          </button>
        </p>
      )}
    </>
  );
}

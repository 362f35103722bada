import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import type { Choice, Setting } from "../../pkg/phiscope";
import { changesOf, type SettingsState } from "./state";

interface Props {
  settings: SettingsState;
}

interface ControlsProps extends Props {
  /** What goes above the presets, above "More settings", and at the end of those. */
  first?: ComponentChildren;
  children?: ComponentChildren;
  last?: ComponentChildren;
}

/** A view's presets and controls, all made from its table. */
export function Controls({ settings, first, children, last }: ControlsProps): JSX.Element {
  const placed = (placement: Setting["placement"]): JSX.Element[] =>
    settings.rows
      .filter((row) => row.placement === placement)
      .map((row) => <Control key={row.name} settings={settings} row={row} />);
  return (
    <section class="controls" aria-label="Settings">
      {first}
      <Presets settings={settings} />
      {placed("main")}
      {children}
      <details>
        <summary>More settings</summary>
        {placed("more")}
        {last}
      </details>
    </section>
  );
}

export function Presets({ settings }: Props): JSX.Element {
  const id = useId();
  const offered = settings.presets.filter((preset) => preset.group);
  const values = settings.values.value;
  const active = offered.find((preset) =>
    Object.entries(changesOf(preset)).every(([name, value]) => String(values[name]) === value),
  );
  return (
    <div class="control">
      <label for={id}>Preset</label>
      <select
        id={id}
        value={active?.name ?? ""}
        onChange={({ currentTarget }) => {
          const preset = offered.find(({ name }) => name === currentTarget.value);
          if (preset) settings.change(changesOf(preset));
        }}
      >
        <option value="" disabled>
          Your own settings
        </option>
        {[...new Set(offered.map(({ group }) => group))].map((heading) => (
          <optgroup key={heading} label={heading ?? ""}>
            {offered
              .filter(({ group }) => group === heading)
              .map(({ name, label }) => (
                <option key={name} value={name}>
                  {label}
                </option>
              ))}
          </optgroup>
        ))}
      </select>
    </div>
  );
}

interface ControlProps extends Props {
  row: Setting;
  /** A setting that is used instead of this one, unless it has its default. */
  overruledBy?: Setting | undefined;
}

export function Control({ settings, row, overruledBy }: ControlProps): JSX.Element {
  const id = useId();
  const value = settings.values.value[row.name] ?? "";
  const set = (next: string | number): void => settings.set(row.name, next);
  const help = (
    <p class="help" id={`${id}-help`}>
      {row.help}
    </p>
  );
  const described = { "aria-describedby": `${id}-help` };

  const by = settings.overruling(overruledBy?.name ?? row.overruled_by);
  if (by) return <Overruled settings={settings} row={row} by={by} />;

  if (row.kind.type === "some-of") {
    const chosen = value as string[];
    const toggled = (option: string): string[] =>
      chosen.includes(option) ? chosen.filter((other) => other !== option) : [...chosen, option];
    return (
      <fieldset class="control" {...described}>
        <legend>{row.label}</legend>
        {row.kind.options.map(({ name, label }) => (
          <label key={name} class="check">
            <input
              type="checkbox"
              checked={chosen.includes(name)}
              disabled={toggled(name).length === 0}
              onChange={() => set(toggled(name).join(","))}
            />
            {label}
          </label>
        ))}
        {help}
      </fieldset>
    );
  }

  return (
    <div class="control" data-setting={row.name}>
      <label for={id}>{row.label}</label>
      {row.kind.type === "one-of" ? (
        <select
          id={id}
          value={String(value)}
          onChange={(e) => set(e.currentTarget.value)}
          {...described}
        >
          {row.kind.options.map(({ name, label }) => (
            <option key={name} value={name}>
              {label}
            </option>
          ))}
          {String(value).includes(",") && (
            <option value={String(value)}>{listedLabels(row.kind.options, String(value))}</option>
          )}
        </select>
      ) : (
        <Field id={id} settings={settings} row={row} />
      )}
      {row.stops.length > 0 && (
        <input
          type="range"
          max={row.stops.length - 1}
          value={nearestStop(row.stops, Number(value))}
          onInput={({ currentTarget }) => {
            settings.slide(row, row.stops[currentTarget.valueAsNumber] ?? Number(value));
            // The thumb must not rest on a stop that was refused.
            const taken = Number(settings.values.peek()[row.name]);
            currentTarget.valueAsNumber = nearestStop(row.stops, taken);
          }}
          aria-label={row.label}
          aria-valuetext={String(value)}
          {...described}
        />
      )}
      {help}
    </div>
  );
}

/** Uncontrolled, so that a figure arriving does not overwrite what is being typed. */
function Field({ id, settings, row }: ControlProps & { id: string }): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  const showValue = (): void => {
    if (field.current) field.current.value = String(settings.values.peek()[row.name]);
  };
  // Not by way of a redraw, which a change and a quick Back would leave with nothing to do.
  useLayoutEffect(() => settings.link.subscribe(showValue), [settings, row]);
  const isText = row.kind.type === "text";
  return (
    <input
      id={id}
      ref={field}
      class={isText ? undefined : "field"}
      inputMode={isText ? "text" : "decimal"}
      spellcheck={false}
      onChange={({ currentTarget }) => {
        settings.set(row.name, currentTarget.value);
        showValue();
      }}
      aria-describedby={`${id}-help`}
    />
  );
}

/** It shows no value of its own, since that is not the one in use. */
function Overruled({ settings, row, by }: ControlProps & { by: Setting }): JSX.Element {
  const id = useId();
  return (
    <div class="control overruled" data-setting={row.name}>
      <label for={id}>{row.label}</label>
      <input id={id} class="field" value="overruled" disabled />
      <p class="note">
        This is not used, because “{by.label}” is set to {String(settings.values.value[by.name])}.{" "}
        <button type="button" onClick={() => settings.clear(by)}>
          Clear that
        </button>
      </p>
    </div>
  );
}

function listedLabels(options: Choice[], list: string): string {
  const chosen = options.filter(({ name }) => list.split(",").includes(name));
  return new Intl.ListFormat("en").format(chosen.map(({ label }) => label));
}

function nearestStop(stops: number[], value: number): number {
  const distances = stops.map((stop) => Math.abs(stop - value));
  return distances.indexOf(Math.min(...distances));
}

import type { ComponentChildren, JSX } from "preact";
import { Control, Controls } from "../settings/Controls";
import { InputPicker } from "../settings/InputPicker";
import { Switch } from "../ui/Switch";
import type { LabSession } from "./session";

const DRIVERS = { reservoir: "Text", forecast: "Signal" };

interface Props {
  session: LabSession;
  /** The controls of what drives the reservoir: above its own, and at the end of "More settings". */
  children?: ComponentChildren;
  first?: ComponentChildren;
  last?: ComponentChildren;
}

/** A reservoir's controls, under the switch between a text and a signal. */
export function LabControls({
  session: { settings, wiring },
  first,
  children,
  last,
}: Props): JSX.Element {
  const drivers = <Switch label="What the reservoir reads" views={DRIVERS} />;
  return (
    <Controls settings={settings} first={[drivers, first]} last={last}>
      <InputPicker input={wiring} label="Wiring" openLabel="Open a wiring…" isSecond />
      {wiring.name.value && <Control settings={settings} row={settings.row("scale-weights")} />}
      {children}
    </Controls>
  );
}

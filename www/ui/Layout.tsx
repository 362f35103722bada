import type { ComponentChildren, JSX } from "preact";
import { Guide } from "./Guide";

interface Props {
  title: string;
  /** A sentence or two on what the view shows and what to try. */
  lead: ComponentChildren;
  guide: JSX.Element[];
  controls: ComponentChildren;
  /** The toolbar, status and problems, which a downloaded picture leaves out. */
  tools: ComponentChildren;
  children: ComponentChildren;
}

/** A view: controls on one side, results on the other. */
export function Layout({ title, lead, guide, controls, tools, children }: Props): JSX.Element {
  return (
    <div class="view">
      <div class="intro">
        <h1>{title}</h1>
        <p>{lead}</p>
        <Guide steps={guide} />
      </div>
      {controls}
      <div class="tools">{tools}</div>
      <div class="results">{children}</div>
    </div>
  );
}

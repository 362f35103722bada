import type { JSX } from "preact";
import type { Distinction } from "../../pkg/later";
import type { Point } from "./geometry";
import type { NetworkSession } from "./session";

/** With more distinctions than this, only the relations of the one that is looked at are drawn. */
const MAX_FULLY_DRAWN = 40;
const MAX_LABELLED_IN_A_ROW = 10;

/** The Φ-structure: a disc for each distinction, in rows by the size of its mechanism. */
export function Structure({ session }: { session: NetworkSession }): JSX.Element {
  const { pointed } = session;
  const analysis = session.analysis.value;
  const [distinctions, names] = [analysis?.distinctions ?? [], session.diagram.value?.names ?? []];
  const joiner = names.every(({ length }) => length === 1) ? "" : ",";
  const named = (units: [number, boolean][]): string =>
    units.map(([unit]) => names[unit]).join(joiner);
  const inState = (units: [number, boolean][] = []): string =>
    units.map(([unit, isOn]) => `${names[unit]} ${isOn ? "on" : "off"}`).join(", ");

  const rows = [...Map.groupBy(distinctions, ({ mechanism }) => mechanism.length).values()];
  const places = rows.flatMap((row, level) =>
    row.map(
      (_, place): Point => [
        (100 * (place + 0.5)) / row.length,
        96 - (96 * (level + 0.5)) / rows.length,
      ],
    ),
  );
  const [widest, strongest] = [
    Math.max(...rows.map(({ length }) => length)),
    Math.max(...distinctions.map(({ phi }) => phi)),
  ];
  const radius = ({ phi }: Distinction): number =>
    0.7 + Math.min(5.5, 40 / widest) * Math.sqrt(phi / strongest);
  const relations = (one: number): string =>
    distinctions
      .map(({ support }, other) =>
        support & (distinctions[one]?.support ?? 0) ? `M${places[one]}L${places[other]}` : "",
      )
      .join("");
  const current = distinctions[pointed.value ?? -1];
  const point = (place: number) => (): void => {
    pointed.value = place;
  };
  return (
    <section class="card structure" aria-label="The Φ-structure">
      <h2>The Φ-structure</h2>
      <svg viewBox="0 0 100 100" aria-label="Its distinctions">
        {distinctions.length <= MAX_FULLY_DRAWN && (
          <path class="relations" d={distinctions.map((_, one) => relations(one)).join("")} />
        )}
        {current && <path class="relations own" d={relations(pointed.value ?? 0)} />}
        {distinctions.map((one, place) => (
          // biome-ignore lint/a11y/useSemanticElements: SVG has no button.
          <g
            key={place}
            class="distinction"
            transform={`translate(${places[place]})`}
            role="button"
            aria-pressed={one === current}
            aria-label={`Distinction ${named(one.mechanism)}`}
            tabindex={0}
            onPointerEnter={point(place)}
            onFocus={point(place)}
          >
            <circle class="reach" r={Math.min(8, 50 / widest)} />
            <circle r={radius(one)} />
            {(widest <= MAX_LABELLED_IN_A_ROW || one === current) && (
              <text y={radius(one) + 3.2}>{named(one.mechanism)}</text>
            )}
          </g>
        ))}
      </svg>
      <p class="detail" role="status">
        {current ? (
          <>
            <b>{named(current.mechanism)}</b> ({inState(current.mechanism)}) has the{" "}
            <b class="cause">cause</b> {inState(current.purviews[0])}, and the{" "}
            <b class="effect">effect</b> {inState(current.purviews[1])}. Its φ is{" "}
            {current.phi.toFixed(3)} bits.
          </>
        ) : distinctions.length > 0 ? (
          "Point at a disc, to see its mechanism, its cause and its effect on the network."
        ) : (
          session.result.value &&
          (analysis?.sums
            ? "This system has no distinction."
            : "It is drawn for one state, where the structure is measured.")
        )}
      </p>
      <p class="help">
        A disc is a <i>distinction</i>: a set of units whose state picks out a cause and an effect
        as its parts alone cannot. Larger sets are higher, and a disc's area follows its φ. A line
        is a <i>relation</i>: two distinctions that are about the same unit in the same state.
      </p>
    </section>
  );
}

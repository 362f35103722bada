import type { ComponentChildren, JSX } from "preact";

interface Props {
  headings: string[];
  /** The first cell of each names the row. */
  rows: ComponentChildren[][];
}

/** On a phone each row becomes a list of its cells under their headings, so that none is hidden. */
export function Table({ headings, rows }: Props): JSX.Element {
  return (
    <table class="table">
      <thead>
        <tr>
          {headings.map((heading) => (
            <th key={heading} scope="col">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(([name, ...cells], row) => (
          <tr key={row}>
            <th scope="row">{name}</th>
            {cells.map((cell, column) => (
              <td key={column} data-heading={headings[column + 1]}>
                <div>{cell}</div>
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

import type { ColumnRole } from "../../pkg/later";
import type { Changes } from "../settings/state";

export const ROLE_LABELS: Record<ColumnRole, string> = {
  variable: "Measured",
  time: "Time",
  trial: "Trial",
  condition: "Condition",
  "left-out": "Left out",
};

/** The settings that give one column a role, and leave the other columns' roles as they are. */
export function changesForRole(roles: ColumnRole[], column: number, role: ColumnRole): Changes {
  const changes: Changes = {};
  for (const single of ["time", "trial", "condition"]) {
    if (role === single) changes[`${single}-column`] = `#${column + 1}`;
    else if (roles[column] === single) changes[`${single}-column`] = "none";
  }
  const measured = roles.map((own, place) => (place === column ? role : own) === "variable");
  return { ...changes, columns: listOf(measured), exclude: "" };
}

/** Such as `#1-#4,#7`. */
function listOf(chosen: boolean[]): string {
  const ranges = chosen.flatMap((isChosen, first) => {
    if (!isChosen || chosen[first - 1]) return [];
    const end = [...chosen, false].indexOf(false, first);
    return end > first + 1 ? `#${first + 1}-#${end}` : `#${end}`;
  });
  return ranges.join(",");
}

/** The settings by which a table's file is read. Its columns and their roles depend on these. */
export const READING = [
  ...["columns", "exclude", "time-column", "trial-column", "condition-column"],
  ...["header", "skip-rows", "decimal", "gaps", "layout", "dataset", "detect"],
];

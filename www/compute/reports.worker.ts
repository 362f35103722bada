// The role that needs the wasm which renders results and writes CSV.
import init, { renderResult, reportCsv } from "../../pkg/reports";
import { serve } from "./serve";

export const reports = { renderResult, reportCsv };

serve({ reports }, init);

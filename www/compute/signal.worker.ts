// The roles that need the wasm for a signal.
import init, { runTask } from "../../pkg/signal";
import { timer } from "../lab/speed.worker";
import { files, lab } from "../signal/lab.worker";
import { serve } from "./serve";
import { taskRole } from "./task.worker";

const ROLES = { files, lab, timer, task: taskRole(runTask) };
export type SignalRoles = typeof ROLES;

serve(ROLES, init);

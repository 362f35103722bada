// The roles that need the first wasm share this script, so that its bindings are downloaded once.
import init, { runTask } from "../../pkg/phiscope";
import { lab } from "../reservoir/lab.worker";
import { hash } from "../text/hash.worker";
import { serve } from "./serve";
import { taskRole } from "./task.worker";

const ROLES = { hash, lab, task: taskRole(runTask) };
export type CoreRoles = typeof ROLES;

serve(ROLES, init);

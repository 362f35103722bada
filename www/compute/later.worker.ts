// The roles that need the second wasm, which the first figures do not wait for.
import init from "../../pkg/later";
import { agent } from "../agent/agent.worker";
import { data } from "../data/data.worker";
import { survey } from "../data/survey.worker";
import { serve } from "./serve";

const ROLES = { agent, data, survey };
export type LaterRoles = typeof ROLES;

serve(ROLES, init);

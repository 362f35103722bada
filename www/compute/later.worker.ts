// The roles that need the second wasm, which the first figures do not wait for.
import init from "../../pkg/later";
import { adapt } from "../adapt/adapt.worker";
import { agent } from "../agent/agent.worker";
import { data } from "../data/data.worker";
import { survey } from "../data/survey.worker";
import { group } from "../group/group.worker";
import { network } from "../network/network.worker";
import { serve } from "./serve";

const ROLES = { adapt, agent, data, group, network, survey };
export type LaterRoles = typeof ROLES;

serve(ROLES, init);

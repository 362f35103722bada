// Every worker runs this one script, so that the bindings are downloaded once. Its name is its role.
import * as Comlink from "comlink";
import init from "../../pkg/phiscope";
import { agent } from "../agent/agent.worker";
import { lab } from "../reservoir/lab.worker";
import { trainer } from "../scoreboard/trainer.worker";
import { hash } from "../text/hash.worker";
import { type Startable, shareCore } from "./remote";
import { task } from "./task.worker";

const ROLES = { agent, hash, lab, task, trainer };
export type Roles = typeof ROLES;

const startable: Startable = {
  async start(core, life) {
    shareCore(core);
    await init({ module_or_path: core });
    if (!navigator.locks) return;
    await new Promise((held) => navigator.locks.request(life, () => new Promise(() => held(0))));
  },
};

Comlink.expose({ ...ROLES[self.name as keyof Roles], ...startable });

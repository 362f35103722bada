import { type Report, speed } from "../../pkg/signal";
import { Pool } from "../compute/pool";
import { beginWork } from "../compute/serve";

/** Times the CPU, with as many workers as a lab has, beside the GPU. */
export const timer = {
  run(link: string, port: MessagePort): Promise<Report> {
    const control = beginWork(port);
    return speed(link, { ...control, pool: new Pool().until(control.signal), validated: () => {} });
  },
};

// The role that needs the Scoreboard's wasm.
import init from "../../pkg/scoreboard";
import { trainer } from "../scoreboard/trainer.worker";
import { serve } from "./serve";

serve({ trainer }, init);

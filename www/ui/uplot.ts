// The one way to uPlot, so that the language is mended before it loads.
import "./language";

export { default as uPlot } from "uplot";

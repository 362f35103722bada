const OFFLINE = [
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** How the tests and the benchmarks start the browser. `cargo xtask` sets CHROMIUM. */
export const launchOptions = {
  executablePath: process.env.CHROMIUM,
  // A GPU that is only emulated draws the page more slowly than none.
  args: [...OFFLINE, "--disable-gpu"],
};

/** The same with SwiftShader, a software WebGPU adapter. */
export const withWebGpu = {
  ...launchOptions,
  args: [...OFFLINE, "--enable-unsafe-webgpu"],
};

/** How the tests and the benchmarks start the browser. `cargo xtask` sets CHROMIUM. */
export const launchOptions = {
  executablePath: process.env.CHROMIUM,
  args: [
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
  ],
};

/** The same with SwiftShader, a software WebGPU adapter. */
export const withWebGpu = {
  ...launchOptions,
  args: [...launchOptions.args, "--enable-unsafe-webgpu"],
};

import { defineConfig } from "@playwright/test";
import { launchOptions } from "./tests/browser/chromium.js";

const port = Number(process.env.PORT ?? 4179);

export default defineConfig({
  testDir: "tests/browser",
  reporter: "list",
  forbidOnly: true,
  // The page already uses every core.
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 60_000 },
  use: { baseURL: `http://localhost:${port}/some/sub/path/`, launchOptions },
  webServer: {
    command: `npx vite preview --base /some/sub/path/ --port ${port} --strictPort --bypass-lock`,
    port,
  },
});

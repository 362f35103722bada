import { existsSync } from "node:fs";
import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses let the site live under any sub-path.
  base: "./",
  appType: "mpa",
  publicDir: "pkg/public",
  define: { SITE_HAS_TEXT8: existsSync("pkg/public/texts/text8") },
  worker: { format: "es" },
});

import { defineConfig } from "vitest/config";

export default defineConfig({
  define: { SITE_HAS_TEXT8: false },
  test: { include: ["tests/page/*.test.ts"], setupFiles: "tests/page/setup.ts" },
});

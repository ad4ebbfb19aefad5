import { defineConfig } from "vitest/config";

const common = { setupFiles: ["test/setup.ts"], execArgv: ["--expose-gc"], hookTimeout: 300_000, testTimeout: 120_000 };

export default defineConfig({
  test: {
    projects: [
      { test: { ...common, name: "unit", include: ["test/**/*.test.ts"], exclude: ["test/external/**"] } },
      { test: { ...common, name: "external", include: ["test/external/**/*.test.ts"], testTimeout: 1_200_000 } },
    ],
  },
});

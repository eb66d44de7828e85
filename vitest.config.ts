import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    projects: [
      "tests/ui",
      {
        extends: true,
        test: { name: "programs", include: ["tests/**/*.test.ts"], exclude: ["tests/ui", "**/node_modules"] },
      },
    ],
    // These tests start real windows and agents. More than two files at once would starve each other.
    maxWorkers: 2,
    testTimeout: 120_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000 } },
  },
});

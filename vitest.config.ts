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
    // These tests start real windows and agents, which would starve each other.
    fileParallelism: false,
    testTimeout: 120_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000 } },
  },
});

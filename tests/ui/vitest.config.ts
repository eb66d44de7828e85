import solid from "vite-plugin-solid";
import { defineConfig } from "vitest/config";

/** The views' logic, without a window or an engine. */
export default defineConfig({
  plugins: [solid({ hot: false })],
  test: { name: "ui", environment: "happy-dom" },
});

import { defineConfig } from "vite";
import solid from "vite-plugin-solid";

const WINDOW = { root: "ui", outDir: "../dist" };
const DASHBOARD = { root: "ui/dashboard", outDir: "../../target/dashboard" };

export default defineConfig(({ mode }) => {
  const { root, outDir } = mode === "dashboard" ? DASHBOARD : WINDOW;
  return {
    root,
    plugins: [solid()],
    build: {
      outDir,
      emptyOutDir: true,
      reportCompressedSize: false,
      // Pages that load late share styles with those that do not.
      cssCodeSplit: false,
      // The content security policy allows no fonts from data: URLs.
      assetsInlineLimit: 0,
    },
  };
});

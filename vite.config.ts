import { defineConfig } from "vite";
import solid from "vite-plugin-solid";

export default defineConfig({
  root: "ui",
  plugins: [solid()],
  build: {
    outDir: "../dist",
    emptyOutDir: true,
    reportCompressedSize: false,
    // The content security policy allows no fonts from data: URLs.
    assetsInlineLimit: 0,
  },
});

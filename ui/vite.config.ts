import { fileURLToPath } from "node:url";
import { svelte } from "@sveltejs/vite-plugin-svelte";
import { defineConfig } from "vite";

const source = (folder: string) => fileURLToPath(new URL(`src/${folder}`, import.meta.url));

export default defineConfig({
  plugins: [svelte()],
  resolve: { alias: { $lib: source("lib"), $components: source("components") } },
  // The CSP allows no data: URLs, and the bundle is read from disk, where its size matters little.
  build: { assetsInlineLimit: 0, chunkSizeWarningLimit: 1024 },
});

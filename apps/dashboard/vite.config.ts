import { fileURLToPath } from 'node:url';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const api = process.env.HOOKLINE_URL ?? 'http://127.0.0.1:4665';

export default defineConfig({
  root: here('.'),
  plugins: [react()],
  resolve: { alias: { '#sdk': here('../../libs/sdk/src/index.ts') } },
  build: {
    outDir: here('../../dist/dashboard'),
    emptyOutDir: true,
    // The content security policy allows no inlined asset.
    assetsInlineLimit: 0,
  },
  server: { proxy: { '/v1': api, '/openapi.json': api } },
});

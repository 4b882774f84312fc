import { fileURLToPath } from 'node:url';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';
import dashboard from './vite.config.js';

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/** The page that the desktop agent serves to its companion window. */
export default defineConfig({
  root: here('src/companion'),
  plugins: [react()],
  resolve: dashboard.resolve,
  build: { ...dashboard.build, outDir: here('../../dist/companion') },
});

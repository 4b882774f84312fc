import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.js';

/** Needs etcd, kube-apiserver and kubectl, so `npm test` leaves it out. */
export default defineConfig({
  resolve: base.resolve,
  test: { include: ['test/k8s/*.run.ts'], testTimeout: 120_000, hookTimeout: 240_000 },
});

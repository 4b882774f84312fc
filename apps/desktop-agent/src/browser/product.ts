import type { Machine } from '../machine.js';

/** Chromium calls itself Chrome in the protocol, so a deny list may know the browser by either name. */
const NAMES = {
  Chrome: [
    { displayName: 'Google Chrome', process: 'chrome' },
    { displayName: 'Chromium', process: 'chromium' },
  ],
  'Microsoft Edge': [{ displayName: 'Microsoft Edge', process: 'msedge' }],
};

/** The app's name for a product such as `Chrome/156.0`, or undefined if the deny list covers it. */
export function allowedApp(product: string, machine: Pick<Machine, 'denies'>): string | undefined {
  const app = product.startsWith('Edg') ? 'Microsoft Edge' : 'Chrome';
  return NAMES[app].some((name) => machine.denies(name)) ? undefined : app;
}

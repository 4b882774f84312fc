import type { Screen } from '../../presence.js';
import { listMonitors } from '../screen.js';
import { shcore } from './bindings.js';

const MDT_EFFECTIVE_DPI = 0;
const USUAL_DPI = 96;

export function listScreens(): Screen[] {
  return listMonitors().map(({ handle, bounds, workArea }) => {
    const [across, down] = [new Uint32Array(1), new Uint32Array(1)];
    shcore.GetDpiForMonitor(handle, MDT_EFFECTIVE_DPI, across, down);
    return { bounds, workArea, scale: (across[0] || USUAL_DPI) / USUAL_DPI };
  });
}

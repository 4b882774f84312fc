import type { CallFrame, ResultFrame } from '#contracts';
import { click, hotkey, type } from '../tools/desktop/index.js';

const INPUT_TOOLS: string[] = [click.name, hotkey.name, type.name];
/** The browser takes a while to turn a click into a request. */
const INPUT_LAG_MS = 1500;

/**
 * Tracks whether a click or key press may have come from a run's desktop tools. The tools refuse to act on the
 * companion's window, but they check first and act afterwards. In between, a run can bring the window up with the
 * hotkey, the tray icon or Alt+Tab.
 */
export class SyntheticInputTracker {
  private running = 0;
  private endedAt = -Infinity;

  began({ tool }: Pick<CallFrame, 'tool'>): void {
    if (INPUT_TOOLS.includes(tool)) this.running++;
  }

  ended({ tool }: Pick<CallFrame, 'tool'>, { error }: Pick<ResultFrame, 'error'>, now = performance.now()): void {
    if (!INPUT_TOOLS.includes(tool)) return;
    this.running--;
    // A failed call sent no input, except for typing, which can fail halfway.
    if (!error || tool === type.name) this.endedAt = now;
  }

  isRecent(now = performance.now()): boolean {
    return this.running > 0 || now - this.endedAt < INPUT_LAG_MS;
  }
}

import type { CallFrame, ResultFrame } from '#contracts';
import { click, hotkey, type } from '../tools/desktop/acting.js';

const INPUT_TOOLS: string[] = [click.name, hotkey.name, type.name];
/** The browser takes a while to turn a click into a request. */
const ECHO_MS = 1500;

/**
 * Whether a click or a key may have been a run's. The tools keep out of the companion's window, but they look first
 * and act then, and a run can bring the window up in between: with the hotkey, the tray icon or Alt+Tab.
 */
export class RunInput {
  private running = 0;
  private endedAt = -Infinity;

  began({ tool }: Pick<CallFrame, 'tool'>): void {
    if (INPUT_TOOLS.includes(tool)) this.running++;
  }

  ended({ tool }: Pick<CallFrame, 'tool'>, { error }: Pick<ResultFrame, 'error'>, now = performance.now()): void {
    if (!INPUT_TOOLS.includes(tool)) return;
    this.running--;
    // Only typing can fail halfway.
    if (!error || tool === type.name) this.endedAt = now;
  }

  isRecent(now = performance.now()): boolean {
    return this.running > 0 || now - this.endedAt < ECHO_MS;
  }
}

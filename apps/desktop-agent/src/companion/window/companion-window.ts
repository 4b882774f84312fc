import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { type Bounds, oneLine } from '#contracts';
import type { Desktop, NativeWindow } from '../../native/desktop.js';
import type { NativeUi } from '../../native/native-ui.js';
import { overlap } from '../../windows/areas.js';
import { AppBrowser, TITLE } from './app-browser.js';
import { parseBounds, placeWindow } from './placement.js';

const START_MS = 60_000;
const START_POLL_MS = 50;
const SAVE_MS = 300;

interface Parts {
  stateFolder: string;
  desktop: Desktop;
  ui: NativeUi;
  program: string;
  /** Returns a URL with a one-time ticket, which opens the page. */
  createPageUrl(): string;
}

/** The companion's window: opened, hidden, shown again, and kept where the user left it. */
export class CompanionWindow {
  private readonly folder: string;
  private readonly queue = pLimit(1);
  private browser?: AppBrowser;
  private opened?: Pick<NativeWindow, 'id' | 'pid'>;
  private isHidden = false;
  private isClosed = false;
  private bounds?: Bounds;
  private saving?: NodeJS.Timeout;
  private opening?: Promise<void>;

  constructor(private readonly parts: Parts) {
    this.folder = join(parts.stateFolder, 'companion');
  }

  /** Every window of the companion's browser counts, because the page can be reached from any of them. */
  owns(pid: number | null | undefined): boolean {
    return !!pid && this.browser?.hasExited === false && [this.browser.pid, this.opened?.pid].includes(pid);
  }

  /** Called with all windows after each change. Saves the position of this one. */
  trackBounds(windows: NativeWindow[]): void {
    const own = this.findOwnWindow(windows);
    if (!own?.visible || this.isHidden || this.opening) return;
    if (JSON.stringify(own.bounds) === JSON.stringify(this.bounds)) return;
    this.bounds = own.bounds;
    clearTimeout(this.saving);
    this.saving = setTimeout(() => void this.save(), SAVE_MS);
  }

  show(): Promise<void> {
    return this.opening ?? this.queue(async () => this.raise(await this.parts.desktop.windows()));
  }

  /**
   * Hides the window if it is active or fully visible, and otherwise raises it. Does nothing more while it is opening.
   */
  toggle(): Promise<void> {
    if (this.opening) return this.opening;
    return this.queue(async () => {
      const windows = await this.parts.desktop.windows();
      const own = this.findOwnWindow(windows);
      if (!own?.visible || this.isHidden) return this.raise(windows);
      const above = windows.slice(0, windows.indexOf(own));
      const isCovered = above.some((other) => other.visible && !other.system && overlap(other.bounds, own.bounds));
      if (isCovered && !own.active) return this.raise(windows);
      this.trackBounds(windows);
      this.isHidden = true;
      await this.parts.ui.hide(own.id);
    });
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.browser?.close();
    // Again after what is queued, which may be starting a browser.
    await this.queue(() => this.browser?.close());
    if (this.saving) await this.save();
  }

  private async raise(windows: NativeWindow[]): Promise<void> {
    if (this.isClosed) return;
    this.trackBounds(windows);
    const { ui } = this.parts;
    const own = this.isHidden && !this.browser?.hasExited ? this.opened : this.findOwnWindow(windows);
    this.isHidden = false;
    if (own) return ui.show(own.id, placeWindow(this.bounds, await ui.screens()));
    this.opening = this.open(windows).finally(() => (this.opening = undefined));
    await this.opening;
  }

  private async open(before: NativeWindow[]): Promise<void> {
    const { ui, program } = this.parts;
    await this.browser?.close();
    this.opened = undefined;
    this.bounds ??= parseBounds(await readFile(join(this.folder, 'window.json'), 'utf8').catch(() => ''));
    const screens = await ui.screens();
    const bounds = placeWindow(this.bounds, screens);
    const hint = bounds && unscaled(bounds, screens[0]?.scale ?? 1);
    const browser = (this.browser = await AppBrowser.start(program, this.folder, this.parts.createPageUrl(), hint));
    // A launcher may hand over to another process, so a new window with the title counts too.
    const isNew = ({ id }: NativeWindow): boolean => !before.some((other) => other.id === id);
    for (const endsAt = performance.now() + START_MS; !this.isClosed; await sleep(START_POLL_MS)) {
      const titled = (await this.parts.desktop.windows()).filter(({ title, visible }) => visible && title === TITLE);
      this.opened = titled.find(({ pid }) => pid === browser.pid) ?? titled.find(isNew);
      if (this.opened) return ui.show(this.opened.id, bounds);
      if (this.isClosed || !(browser.hasExited || performance.now() > endsAt)) continue;
      await browser.close();
      throw new Error(`${program} opened no window (${oneLine(browser.stderrTail) || 'it gave no reason'})`);
    }
  }

  private findOwnWindow(windows: NativeWindow[]): NativeWindow | undefined {
    return windows.find(({ id, pid }) => id === this.opened?.id && pid === this.opened.pid);
  }

  /** A failure to save the position is ignored. */
  private async save(): Promise<void> {
    clearTimeout(this.saving);
    this.saving = undefined;
    await writeFile(join(this.folder, 'window.json'), JSON.stringify(this.bounds)).catch(() => {});
  }
}

function unscaled({ x, y, width, height }: Bounds, scale: number): Bounds {
  const shrunk = (length: number): number => Math.round(length / scale);
  return { x: shrunk(x), y: shrunk(y), width: shrunk(width), height: shrunk(height) };
}

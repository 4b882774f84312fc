import type { Bounds } from '#contracts';
import { coalesce } from '../../../coalesce.js';
import type { Tray, TrayConfig } from '../../native-ui.js';
import { ignoreDestroyed, type XConnection } from '../connection.js';
import { Keymap, keysymOf } from '../keymap.js';
import { EVENT_MASKS, type XEvent } from '../protocol.js';
import { ignore } from './drawing.js';
import { Popup } from './popup.js';
import { TrayWindow } from './tray-window.js';

const [MAIN_BUTTON, MENU_BUTTON] = [1, 3];
const TOOLTIP_AFTER_MS = 500;

/** An icon in whichever XEmbed tray runs, now or later. */
export class TrayIcon implements Tray {
  private readonly closing = new AbortController();
  private readonly redock = coalesce(() => this.dock());
  private readonly redraw = coalesce(async () => this.icon?.draw(this.config));
  private readonly updateTooltip = coalesce(() => this.showTooltip());
  private stop?: () => void;
  private tray = 0;
  private icon?: TrayWindow;
  private isShown?: boolean;
  private tooltip?: Popup;
  private wantsTooltip = false;
  private hovering?: NodeJS.Timeout;

  private constructor(
    private readonly x: XConnection,
    private readonly selection: number,
    private config: TrayConfig,
    private readonly docked: (isShown: boolean) => void,
  ) {}

  static async add(x: XConnection, config: TrayConfig, docked: (isShown: boolean) => void): Promise<TrayIcon> {
    const selection = await x.atom(`_NET_SYSTEM_TRAY_S${x.setup.screen.indexOf(x.screen)}`);
    const added = new TrayIcon(x, selection, config, docked);
    added.stop = x.onEvent((event) => added.onEvent(event));
    await added.redock();
    return added;
  }

  async update(config: TrayConfig): Promise<void> {
    this.config = config;
    await ignoreDestroyed(Promise.all([this.redraw(), this.updateTooltip()]));
  }

  async close(): Promise<void> {
    this.closing.abort();
    this.stop?.();
    this.hover(false);
    await Promise.all([this.redock(), this.updateTooltip()]).catch(ignore);
  }

  private async dock(): Promise<void> {
    const { x } = this;
    const tray = this.closing.signal.aborted ? 0 : await x.request('GetSelectionOwner', this.selection);
    if (tray && tray === this.tray) return;
    await this.undock();
    if (!tray) return this.reportDocked(false);
    this.tray = tray;
    const asking = async (): Promise<boolean> => {
      await x.select(tray, EVENT_MASKS.structure);
      this.icon = await TrayWindow.create(x, tray);
      await this.icon.dockIn(tray);
      return true;
    };
    if (await ignoreDestroyed(asking())) return;
    await this.undock();
    this.reportDocked(false);
  }

  private async undock(): Promise<void> {
    const { icon } = this;
    [this.tray, this.icon] = [0, undefined];
    this.hover(false);
    await icon?.destroy();
  }

  private reportDocked(isShown: boolean): void {
    if (isShown === this.isShown || this.closing.signal.aborted) return;
    this.isShown = isShown;
    this.docked(isShown);
  }

  private onEvent(event: XEvent): void {
    const { name, wid, wid1 = wid } = event;
    const isAnnounced = name === 'ClientMessage' && (event.data as number[])[1] === this.selection;
    if (isAnnounced) this.redock().catch(ignore);
    else if (name === 'DestroyNotify' && wid === this.tray) {
      // The next tray may get the same id.
      this.tray = 0;
      this.reportDocked(false);
      this.redock().catch(ignore);
    } else if (wid1 === this.icon?.id) this.onIconEvent(event);
  }

  private onIconEvent({ name, parent, keycode: button }: XEvent): void {
    if (name === 'ReparentNotify') this.reportDocked(parent !== this.x.root);
    else if (name === 'DestroyNotify') this.reportDocked(false);
    else if (name === 'Expose' || name === 'ConfigureNotify') this.redraw().catch(ignore);
    else if (name === 'EnterNotify') this.hover(true);
    else if (name === 'LeaveNotify' || name === 'ButtonPress') this.hover(false);
    else if (name === 'ButtonRelease' && button === MAIN_BUTTON) this.config.activate();
    else if (name === 'ButtonRelease' && button === MENU_BUTTON) void this.showMenu();
  }

  private async showMenu(): Promise<void> {
    const { x, icon, config, closing } = this;
    if (!icon || config.menu.length === 0) return;
    const choosing = icon.bounds().then((bounds) => runMenu(x, bounds, config.menu, closing.signal));
    (await choosing.catch(() => undefined))?.choose?.();
  }

  private hover(isOver: boolean): void {
    const want = (wanted: boolean): void => {
      this.wantsTooltip = wanted;
      this.updateTooltip().catch(ignore);
    };
    clearTimeout(this.hovering);
    if (isOver) this.hovering = setTimeout(want, TOOLTIP_AFTER_MS, true).unref();
    else want(false);
  }

  private async showTooltip(): Promise<void> {
    await this.tooltip?.close();
    this.tooltip = undefined;
    if (!this.wantsTooltip || !this.icon || !this.config.tooltip) return;
    const rows = this.config.tooltip.split('\n').map((label) => ({ label }));
    this.tooltip = await Popup.open(this.x, await this.icon.bounds(), rows, 'TOOLTIP');
  }
}

const ASYNC = 1;
const GRABBED = 0;
const LAST_BUTTON = 3;
const POINTER_EVENTS = EVENT_MASKS.buttonPress | EVENT_MASKS.buttonRelease | EVENT_MASKS.motion;

type Item = TrayConfig['menu'][number];

/** Shows a menu and returns the chosen item, or undefined after Escape, a click elsewhere or an abort. */
async function runMenu(x: XConnection, icon: Bounds, items: Item[], signal: AbortSignal): Promise<Item | undefined> {
  const keymap = new Keymap(x);
  await keymap.refresh();
  const rows = items.map(({ label, choose }) => ({ label, faint: !choose }));
  const popup = await Popup.open(x, icon, rows, 'POPUP_MENU');
  const choices = items.flatMap(({ choose }, index) => (choose ? [index] : []));
  let current: number | undefined;
  let end!: (item?: Item) => void;
  const ended = new Promise<Item | undefined>((resolve) => (end = resolve));
  const cancel = (): void => end();

  function onKey(code: unknown): void {
    const is = (key: string): boolean => keymap.find(keysymOf(key))?.code === code;
    const at = choices.indexOf(current ?? -1);
    if (is('escape')) end();
    else if (is('down')) current = choices[(at + 1) % choices.length];
    else if (is('up')) current = choices.at(Math.max(at, 0) - 1);
    else if ((is('enter') || is('space')) && current !== undefined) end(items[current]);
  }

  function onPointer({ name, keycode: button, rootx, rooty }: XEvent): void {
    const row = popup.rowAt({ x: Number(rootx), y: Number(rooty) });
    current = choices.find((choice) => choice === row);
    if (name !== 'ButtonRelease' || Number(button) > LAST_BUTTON) return;
    if (row === undefined) end();
    else if (current !== undefined) end(items[current]);
  }

  const stop = x.onEvent((event) => {
    if (event.wid !== popup.window) return;
    if (event.name === 'KeyPress') onKey(event.keycode);
    else if (event.name === 'MotionNotify' || event.name === 'ButtonRelease') onPointer(event);
    popup.highlight(current);
  });
  signal.addEventListener('abort', cancel);
  try {
    const [pointer] = await Promise.all([
      x.request('GrabPointer', popup.window, 0, POINTER_EVENTS, ASYNC, ASYNC, 0, 0, 0),
      x.request('GrabKeyboard', popup.window, 0, 0, ASYNC, ASYNC),
    ]);
    // Without the pointer grab, a click elsewhere could not close the menu.
    return pointer === GRABBED && !signal.aborted ? await ended : undefined;
  } finally {
    stop();
    signal.removeEventListener('abort', cancel);
    // The grabs end with the window.
    await popup.close();
  }
}

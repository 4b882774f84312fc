import { coalesced } from '../../../turns.js';
import type { Tray, TrayLook } from '../../presence.js';
import { unlessGone, type XConnection } from '../connection.js';
import { EVENT_MASKS, type XEvent } from '../protocol.js';
import { ignore } from './drawing.js';
import { runMenu } from './menu.js';
import { Popup } from './popup.js';
import { TrayWindow } from './tray-window.js';

const [MAIN_BUTTON, MENU_BUTTON] = [1, 3];
const TOOLTIP_AFTER_MS = 500;

/** An icon in whichever XEmbed tray runs, now or later. */
export class TrayIcon implements Tray {
  private readonly closing = new AbortController();
  private readonly redock = coalesced(() => this.dock());
  private readonly redraw = coalesced(async () => this.icon?.draw(this.look));
  private readonly retip = coalesced(() => this.showTooltip());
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
    private look: TrayLook,
    private readonly docked: (isShown: boolean) => void,
  ) {}

  static async add(x: XConnection, look: TrayLook, docked: (isShown: boolean) => void): Promise<TrayIcon> {
    const selection = await x.atom(`_NET_SYSTEM_TRAY_S${x.setup.screen.indexOf(x.screen)}`);
    const added = new TrayIcon(x, selection, look, docked);
    added.stop = x.onEvent((event) => added.onEvent(event));
    await added.redock();
    return added;
  }

  async update(look: TrayLook): Promise<void> {
    this.look = look;
    await unlessGone(Promise.all([this.redraw(), this.retip()]));
  }

  async close(): Promise<void> {
    this.closing.abort();
    this.stop?.();
    this.hover(false);
    await Promise.all([this.redock(), this.retip()]).catch(ignore);
  }

  private async dock(): Promise<void> {
    const { x } = this;
    const tray = this.closing.signal.aborted ? 0 : await x.request('GetSelectionOwner', this.selection);
    if (tray && tray === this.tray) return;
    await this.undock();
    if (!tray) return this.tell(false);
    this.tray = tray;
    const asking = async (): Promise<boolean> => {
      await x.select(tray, EVENT_MASKS.structure);
      this.icon = await TrayWindow.create(x, tray);
      await this.icon.dockIn(tray);
      return true;
    };
    if (await unlessGone(asking())) return;
    await this.undock();
    this.tell(false);
  }

  private async undock(): Promise<void> {
    const { icon } = this;
    [this.tray, this.icon] = [0, undefined];
    this.hover(false);
    await icon?.destroy();
  }

  private tell(isShown: boolean): void {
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
      this.tell(false);
      this.redock().catch(ignore);
    } else if (wid1 === this.icon?.id) this.onIconEvent(event);
  }

  private onIconEvent({ name, parent, keycode: button }: XEvent): void {
    if (name === 'ReparentNotify') this.tell(parent !== this.x.root);
    else if (name === 'DestroyNotify') this.tell(false);
    else if (name === 'Expose' || name === 'ConfigureNotify') this.redraw().catch(ignore);
    else if (name === 'EnterNotify') this.hover(true);
    else if (name === 'LeaveNotify' || name === 'ButtonPress') this.hover(false);
    else if (name === 'ButtonRelease' && button === MAIN_BUTTON) this.look.activate();
    else if (name === 'ButtonRelease' && button === MENU_BUTTON) void this.showMenu();
  }

  private async showMenu(): Promise<void> {
    const { x, icon, look, closing } = this;
    if (!icon || look.menu.length === 0) return;
    const choosing = icon.bounds().then((bounds) => runMenu(x, bounds, look.menu, closing.signal));
    (await choosing.catch(() => undefined))?.choose?.();
  }

  private hover(isOver: boolean): void {
    const want = (wanted: boolean): void => {
      this.wantsTooltip = wanted;
      this.retip().catch(ignore);
    };
    clearTimeout(this.hovering);
    if (isOver) this.hovering = setTimeout(want, TOOLTIP_AFTER_MS, true).unref();
    else want(false);
  }

  private async showTooltip(): Promise<void> {
    await this.tooltip?.close();
    this.tooltip = undefined;
    if (!this.wantsTooltip || !this.icon || !this.look.tooltip) return;
    const rows = this.look.tooltip.split('\n').map((label) => ({ label }));
    this.tooltip = await Popup.open(this.x, await this.icon.bounds(), rows, 'TOOLTIP');
  }
}

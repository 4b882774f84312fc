import type { Bounds } from '#contracts';
import type { TrayConfig } from '../../native-ui.js';
import type { XConnection } from '../connection.js';
import { EVENT_MASKS } from '../protocol.js';
import { captureArea } from '../screen.js';
import { blend, createWindow, ignore, putPicture, type Visual } from './drawing.js';

const REQUEST_DOCK = 0;
const XEMBED_MAPPED = 1;
const VERTICAL = 1;
const PARENT_RELATIVE = 1;
const HAS_MIN_SIZE = 1 << 4;
const [MIN_SIZE, USUAL_SIZE] = [16, 24];
/** A larger picture would not fit in one request. */
const MAX_SIZE = 240;
const { structure, exposure, buttonPress, buttonRelease, enter, leave } = EVENT_MASKS;

/** The window that one tray embeds, by the System Tray and XEmbed protocols. */
export class TrayWindow {
  private thickness = MIN_SIZE;

  private constructor(
    private readonly x: XConnection,
    readonly id: number,
    private readonly visual: Visual,
    private readonly isVertical: boolean,
    private readonly colormap?: number,
  ) {}

  static async create(x: XConnection, tray: number): Promise<TrayWindow> {
    const [offered = 0] = await x.numbers(tray, '_NET_SYSTEM_TRAY_VISUAL');
    const [orientation] = await x.numbers(tray, '_NET_SYSTEM_TRAY_ORIENTATION');
    const colormap = x.screen.depths[32]?.[offered] && x.client.AllocID();
    const visual = colormap ? { id: offered, depth: 32 } : { id: x.screen.root_visual, depth: x.screen.root_depth };
    if (colormap) await x.request('CreateColormap', colormap, x.root, offered, 0);
    const background = colormap
      ? { backgroundPixel: 0, borderPixel: 0, colormap }
      : { backgroundPixmap: PARENT_RELATIVE };
    const eventMask = structure | exposure | buttonPress | buttonRelease | enter | leave;
    const area = { x: 0, y: 0, width: USUAL_SIZE, height: USUAL_SIZE };
    // If the tray dies, this window is left on the root, where the window manager must not treat it as an app's window.
    const id = await createWindow(x, area, { ...background, eventMask, overrideRedirect: 1 }, visual);
    await Promise.all([
      x.setProperty(id, '_XEMBED_INFO', '_XEMBED_INFO', [0, XEMBED_MAPPED]),
      x.setProperty(id, '_NET_WM_NAME', 'UTF8_STRING', 'Hookline'),
      askForSize(x, id, MIN_SIZE, MIN_SIZE),
    ]);
    return new TrayWindow(x, id, visual, orientation === VERTICAL, colormap);
  }

  async dockIn(tray: number): Promise<void> {
    const opcode = await this.x.atom('_NET_SYSTEM_TRAY_OPCODE');
    await this.x.request('SendClientMessage', tray, tray, opcode, 32, [0, REQUEST_DOCK, this.id], 0);
  }

  async bounds(): Promise<Bounds> {
    const [{ width, height }, { destX, destY }] = await Promise.all([
      this.x.request('GetGeometry', this.id),
      this.x.request('TranslateCoordinates', this.id, this.x.root, 0, 0),
    ]);
    return { x: destX, y: destY, width, height };
  }

  async draw(config: TrayConfig): Promise<void> {
    const { x, id, visual } = this;
    const { width, height } = await x.request('GetGeometry', id);
    await this.squareUp(Math.min(this.isVertical ? width : height, MAX_SIZE));
    const icon = config.icon(Math.min(width, height, MAX_SIZE));
    const area = {
      x: (width - icon.width) >> 1,
      y: (height - icon.height) >> 1,
      width: icon.width,
      height: icon.height,
    };
    await x.request('ClearArea', id, 0, 0, 0, 0, 0);
    // A window with no alpha shows the tray's background once cleared. It cannot be read while partly off the screen.
    const background = this.colormap ? undefined : await captureArea(x, area, id).catch(() => undefined);
    await putPicture(x, id, visual, area, blend(icon, background));
  }

  async destroy(): Promise<void> {
    await this.x.request('DestroyWindow', this.id).catch(ignore);
    if (this.colormap) await this.x.request('FreeColormap', this.colormap).catch(ignore);
  }

  /** Some trays set only how thick an icon is, and leave its length to it. */
  private async squareUp(thickness: number): Promise<void> {
    if (thickness === this.thickness) return;
    this.thickness = thickness;
    await askForSize(this.x, this.id, this.isVertical ? MIN_SIZE : thickness, this.isVertical ? thickness : MIN_SIZE);
  }
}

function askForSize(x: XConnection, window: number, width: number, height: number): Promise<void> {
  const hints = [HAS_MIN_SIZE, 0, 0, 0, 0, width, height, ...Array<number>(11).fill(0)];
  return x.setProperty(window, 'WM_NORMAL_HINTS', 'WM_SIZE_HINTS', hints);
}

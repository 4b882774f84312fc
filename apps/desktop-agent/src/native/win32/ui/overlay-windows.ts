import koffi from 'koffi';
import type { Bounds } from '#contracts';
import { boundingBox } from '../../../windows/areas.js';
import { type Handle, WIN_EVENT_CALLBACK } from '../bindings.js';
import { OVERLAY_CLASS } from '../windows.js';
import { gdi32, lastWin32Error, user32 } from './bindings.js';
import { WM_CLOSE } from './protocol.js';
import { WindowClass } from './window-class.js';

/** WS_EX_TOPMOST, TRANSPARENT, TOOLWINDOW, LAYERED and NOACTIVATE. Only a layered window lets clicks through. */
const STYLE = 0x8 | 0x20 | 0x80 | 0x8_0000 | 0x800_0000;
const LWA_ALPHA = 2;
const OPAQUE = 255;
const WM_ERASEBKGND = 0x14;
const HWND_TOPMOST = -1;
const SW_HIDE = 0;
const SWP_NOACTIVATE = 0x10;
const SWP_SHOWWINDOW = 0x40;
/** SWP_NOSIZE and SWP_NOMOVE. */
const IN_PLACE = 0x1 | 0x2;
/** RDW_INVALIDATE, RDW_ERASE and RDW_UPDATENOW. */
const REDRAW_NOW = 0x1 | 0x4 | 0x100;
const RGN_OR = 2;
const EVENT_SYSTEM_FOREGROUND = 3;

/** Each overlay is a window of one colour, clipped to its areas. Runs on the UI thread. */
export class OverlayWindows {
  private readonly overlays = new Map<number, { window: Handle; brush: Handle; shape?: string }>();
  private readonly windowClass = new WindowClass(OVERLAY_CLASS, (window, message, context) => {
    if (message === WM_ERASEBKGND) return this.fill(window, context);
    return message === WM_CLOSE ? 0 : undefined;
  });
  /** A window that is itself always on top rises over its frame when it is activated. */
  private readonly onForeground = koffi.register(() => {
    for (const { window } of this.overlays.values()) {
      user32.SetWindowPos(window, HWND_TOPMOST, 0, 0, 0, 0, IN_PLACE | SWP_NOACTIVATE);
    }
  }, WIN_EVENT_CALLBACK);
  private readonly hook = user32.SetWinEventHook(
    EVENT_SYSTEM_FOREGROUND,
    EVENT_SYSTEM_FOREGROUND,
    0,
    this.onForeground,
    0,
    0,
    0,
  );

  add(id: number, colour: number): void {
    const window = this.windowClass.createWindow(STYLE);
    // A layered window is invisible until its attributes are set.
    user32.SetLayeredWindowAttributes(window, 0, OPAQUE, LWA_ALPHA);
    const blueFirst = ((colour & 0xff) << 16) | (colour & 0xff00) | ((colour >> 16) & 0xff);
    this.overlays.set(id, { window, brush: gdi32.CreateSolidBrush(blueFirst) });
  }

  paint(id: number, areas: readonly Bounds[]): void {
    const overlay = this.overlays.get(id);
    if (!overlay) return;
    const { window } = overlay;
    const filled = areas.filter(({ width, height }) => width > 0 && height > 0);
    if (filled.length === 0) return void user32.ShowWindow(window, SW_HIDE);
    const { x, y, width, height } = boundingBox(filled);
    const parts = filled.map((area) => ({ ...area, x: area.x - x, y: area.y - y }));
    const shape = JSON.stringify(parts);
    // A window that is dragged keeps its shape, and then the overlay is only moved.
    const isNewShape = shape !== overlay.shape;
    if (isNewShape) cut(window, parts);
    overlay.shape = shape;
    user32.SetWindowPos(window, HWND_TOPMOST, x, y, width, height, SWP_NOACTIVATE | SWP_SHOWWINDOW);
    if (isNewShape) user32.RedrawWindow(window, null, 0, REDRAW_NOW);
  }

  remove(id: number): void {
    const overlay = this.overlays.get(id);
    if (!overlay) return;
    this.overlays.delete(id);
    user32.DestroyWindow(overlay.window);
    gdi32.DeleteObject(overlay.brush);
  }

  close(): void {
    for (const id of this.overlays.keys()) this.remove(id);
    user32.UnhookWinEvent(this.hook);
    koffi.unregister(this.onForeground);
    this.windowClass.close();
  }

  private fill(window: Handle, context: Handle): number {
    const overlay = [...this.overlays.values()].find((each) => each.window === window);
    const rect = new Int32Array(4);
    user32.GetClientRect(window, rect);
    return overlay ? user32.FillRect(context, rect, overlay.brush) : 0;
  }
}

function cut(window: Handle, parts: Bounds[]): void {
  const region = gdi32.CreateRectRgn(0, 0, 0, 0);
  // With no region, the colour would cover the whole of the framed window.
  if (!region) throw lastWin32Error("an overlay's shape");
  for (const { x, y, width, height } of parts) {
    const part = gdi32.CreateRectRgn(x, y, x + width, y + height);
    gdi32.CombineRgn(region, region, part, RGN_OR);
    gdi32.DeleteObject(part);
  }
  // Windows owns a region that it has accepted.
  if (user32.SetWindowRgn(window, region, 1)) return;
  const error = lastWin32Error("an overlay's shape");
  gdi32.DeleteObject(region);
  throw error;
}

import type { Bounds } from '#contracts';
import type { Picture } from '../desktop.js';
import { gdi32, type Handle, user32 } from './bindings.js';

const MONITORINFOF_PRIMARY = 1;
const SRCCOPY = 0x00cc_0020;
/** Includes layered windows, such as menus. */
const CAPTUREBLT = 0x4000_0000;
const DIB_RGB_COLORS = 0;
const HEADER_BYTES = 40;

export function boundsOfRect([left = 0, top = 0, right = 0, bottom = 0]: Int32Array): Bounds {
  return { x: left, y: top, width: right - left, height: bottom - top };
}

export interface Monitor {
  handle: Handle;
  bounds: Bounds;
  workArea: Bounds;
}

/** The primary one first. */
export function listMonitors(): Monitor[] {
  const handles: Handle[] = [];
  user32.EnumDisplayMonitors(0, null, (monitor: Handle) => handles.push(monitor), 0);
  const monitors: Monitor[] = [];
  for (const handle of handles) {
    // MONITORINFO: its size, the monitor's rectangle, the work area, and flags.
    const info = new Int32Array(10);
    info[0] = info.byteLength;
    if (!user32.GetMonitorInfoW(handle, info)) continue;
    const monitor = { handle, bounds: boundsOfRect(info.subarray(1)), workArea: boundsOfRect(info.subarray(5)) };
    monitors[info[9]! & MONITORINFOF_PRIMARY ? 'unshift' : 'push'](monitor);
  }
  return monitors;
}

export function capture({ x, y, width, height }: Bounds): Picture {
  if (width < 1 || height < 1) throw new Error(`An area of ${width} by ${height} pixels holds nothing to capture`);
  const pixels = Buffer.alloc(width * height * 4);
  const screen = user32.GetDC(0);
  const canvas = gdi32.CreateCompatibleDC(screen);
  const bitmap = gdi32.CreateCompatibleBitmap(screen, width, height);
  try {
    const former = gdi32.SelectObject(canvas, bitmap);
    const copied = former && gdi32.BitBlt(canvas, 0, 0, width, height, screen, x, y, SRCCOPY | CAPTUREBLT);
    // GetDIBits wants a bitmap that no context has selected.
    gdi32.SelectObject(canvas, former);
    if (!copied || !gdi32.GetDIBits(screen, bitmap, 0, height, pixels, bitmapInfo(width, height), DIB_RGB_COLORS)) {
      throw new Error('Windows gave no picture of the screen: it may be locked, or showing an administrator prompt');
    }
  } finally {
    gdi32.DeleteObject(bitmap);
    gdi32.DeleteDC(canvas);
    user32.ReleaseDC(0, screen);
  }
  for (let at = 0; at < pixels.length; at += 4) {
    const blue = pixels[at]!;
    pixels[at] = pixels[at + 2]!;
    pixels[at + 2] = blue;
    pixels[at + 3] = 255;
  }
  return { width, height, pixels };
}

/** One plane of 32 bits, uncompressed. The negative height asks for the top row first. */
function bitmapInfo(width: number, height: number): Buffer {
  // With room for the three colour masks that Windows may append.
  const info = Buffer.alloc(HEADER_BYTES + 12);
  info.writeUInt32LE(HEADER_BYTES, 0);
  info.writeInt32LE(width, 4);
  info.writeInt32LE(-height, 8);
  info.writeUInt16LE(1, 12);
  info.writeUInt16LE(32, 14);
  return info;
}

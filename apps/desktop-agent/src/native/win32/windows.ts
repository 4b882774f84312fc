import type { Bounds } from '#contracts';
import type { NativeWindow } from '../desktop.js';
import { dwmapi, type Handle, user32 } from './bindings.js';
import { pidOf, programOf } from './processes.js';
import { boundsOfRect } from './screen.js';

const GWL_EXSTYLE = -20;
const WS_EX_TRANSPARENT = 0x20;
const WS_EX_TOOLWINDOW = 0x80;
const WS_EX_APPWINDOW = 0x4_0000;
const WS_EX_LAYERED = 0x8_0000;
const WS_EX_NOACTIVATE = 0x800_0000;
const DWMWA_EXTENDED_FRAME_BOUNDS = 9;
const DWMWA_CLOAKED = 14;
const S_OK = 0;
const LONGEST_TEXT = 4096;

export const OVERLAY_CLASS = 'HooklineOverlay';
const STORE_APP_FRAME = 'ApplicationFrameWindow';
const STORE_APP_CONTENT = 'Windows.UI.Core.CoreWindow';

const SHELL_CLASSES = new Set([
  'Progman',
  'WorkerW',
  'Shell_TrayWnd',
  'Shell_SecondaryTrayWnd',
  'NotifyIconOverflowWindow',
  'MultitaskingViewFrame',
  'XamlExplorerHostIslandWindow',
  'ForegroundStaging',
  'tooltips_class32',
  // A menu.
  '#32768',
  // The stand-in that Windows shows for a hung window.
  'Ghost',
  // Outside a frame, it is Start, search or the notification centre.
  STORE_APP_CONTENT,
]);

const text = Buffer.alloc(LONGEST_TEXT * 2);

/** Nothing here sends a window a message, so a hung program cannot hold it up. */
export function listWindows(): NativeWindow[] {
  const handles: Handle[] = [];
  user32.EnumWindows((window: Handle) => handles.push(window), 0);
  const foreground = user32.GetForegroundWindow();
  return (
    handles
      // Programs keep hundreds of windows that are never shown. Minimised and cloaked ones pass.
      .filter((window) => user32.IsWindowVisible(window))
      .map((window) => describe(window, foreground))
      // A window that closed while it was being read has no process.
      .filter((window) => window.pid !== 0)
      // An overlay's rectangle is that of the window which it frames, and would count as covering it.
      .filter((window) => !(window.className === OVERLAY_CLASS && window.translucent))
  );
}

export function windowWithId(windowId: string): Handle {
  const window: Handle = /^-?\d{1,10}$/.test(windowId) ? Number(windowId) : 0;
  if (!user32.IsWindow(window)) throw new Error(`There is no window ${windowId}`);
  return window;
}

function describe(window: Handle, foreground: Handle): NativeWindow {
  const className = readText(user32.GetClassNameW, window);
  const title = readText(user32.InternalGetWindowText, window);
  const minimised = user32.IsIconic(window) !== 0;
  const style = user32.GetWindowLongW(window, GWL_EXSTYLE);
  const pid = pidOf((className === STORE_APP_FRAME && storeAppIn(window, title)) || window);
  return {
    id: String(window),
    title,
    process: programOf(pid),
    pid,
    className,
    bounds: minimised ? restoredBounds(window) : frameBounds(window),
    visible: !minimised && !isCloaked(window),
    system: SHELL_CLASSES.has(className) || isToolWindow(style),
    active: window === foreground && !minimised,
    translucent: (style & (WS_EX_LAYERED | WS_EX_TRANSPARENT)) !== 0,
  };
}

function readText(read: typeof user32.GetClassNameW, window: Handle): string {
  return text.toString('utf16le', 0, read(window, text, LONGEST_TEXT) * 2).toWellFormed();
}

/** Every Store app's frame belongs to ApplicationFrameHost. The app's own window leaves the frame while minimised. */
function storeAppIn(frame: Handle, title: string): Handle {
  return (
    user32.FindWindowExW(frame, 0, STORE_APP_CONTENT, null) || user32.FindWindowExW(0, 0, STORE_APP_CONTENT, title)
  );
}

function isToolWindow(style: number): boolean {
  return (style & (WS_EX_TOOLWINDOW | WS_EX_NOACTIVATE)) !== 0 && (style & WS_EX_APPWINDOW) === 0;
}

/** On another virtual desktop, or a suspended Store app. */
export function isCloaked(window: Handle): boolean {
  const reasons = new Uint32Array(1);
  return dwmapi.DwmGetWindowAttribute(window, DWMWA_CLOAKED, reasons, reasons.byteLength) === S_OK && reasons[0] !== 0;
}

/** GetWindowRect is only the fallback, because it includes the invisible resize borders. */
export function frameBounds(window: Handle): Bounds {
  const rect = new Int32Array(4);
  if (dwmapi.DwmGetWindowAttribute(window, DWMWA_EXTENDED_FRAME_BOUNDS, rect, rect.byteLength) !== S_OK) {
    user32.GetWindowRect(window, rect);
  }
  return boundsOfRect(rect);
}

/** A minimised window itself is parked at -32000. */
function restoredBounds(window: Handle): Bounds {
  // WINDOWPLACEMENT: its size, flags, state, two points, and the rectangle.
  const placement = new Int32Array(11);
  placement[0] = placement.byteLength;
  user32.GetWindowPlacement(window, placement);
  return boundsOfRect(placement.subarray(7));
}

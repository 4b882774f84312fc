import type { Point } from '../../desktop.js';
import type { Handle } from '../bindings.js';
import { lastWin32Error, POINTER_BYTES, shell32, user32, writePointer } from './bindings.js';

/** What the shell sends the owner when an icon is used: WM_APP + 1. */
export const TRAY_MESSAGE = 0x8001;

const [NIM_ADD, NIM_MODIFY, NIM_DELETE, NIM_SETVERSION] = [0, 1, 2, 4];
/** NIF_MESSAGE, NIF_ICON, NIF_TIP and NIF_SHOWTIP. */
const FIELDS = 0x1 | 0x2 | 0x4 | 0x80;
const NOTIFYICON_VERSION_4 = 4;
const LONGEST_TOOLTIP = 127;
const MF_GRAYED = 1;
const SM_MENUDROPALIGNMENT = 40;
const TPM_RIGHTALIGN = 0x8;
/** TPM_RIGHTBUTTON, TPM_NONOTIFY and TPM_RETURNCMD. */
const GIVE_CHOICE = 0x2 | 0x80 | 0x100;
const WM_NULL = 0;

/** A Picture as it arrives from the main thread, where its Buffer has become a Uint8Array. */
interface Image {
  width: number;
  height: number;
  pixels: Uint8Array;
}

/** Icons in the notification area. Runs on the UI thread. */
export class TrayIcons {
  private readonly icons = new Map<number, Handle>();

  constructor(private readonly owner: Handle) {}

  /** Adds or updates an icon. Returns whether a taskbar shows it. */
  put(id: number, image: Image, tooltip: string): boolean {
    const former = this.icons.get(id);
    const icon = createIcon(image);
    this.icons.set(id, icon);
    const data = this.describe(id, icon, tooltip);
    const notify = (action: number): boolean => shell32.Shell_NotifyIconW(action, data) !== 0;
    // After TaskbarCreated the icon may or may not still exist, because a change of scale sends the same message.
    const isShown = notify(NIM_MODIFY) || notify(NIM_ADD);
    if (isShown) notify(NIM_SETVERSION);
    if (former) user32.DestroyIcon(former);
    return isShown;
  }

  /**
   * Returns the index of the chosen item, or -1. While the menu is open, Windows dispatches this thread's other
   * messages.
   */
  openMenu(items: { label: string; enabled: boolean }[], { x, y }: Point): number {
    const menu = user32.CreatePopupMenu();
    items.forEach(({ label, enabled }, index) => {
      // One ampersand would underline the next letter, and a tab would start a column.
      const text = label.replaceAll('&', '&&').replace(/\p{Cc}/gu, ' ');
      user32.AppendMenuW(menu, enabled ? 0 : MF_GRAYED, index + 1, text);
    });
    // Unless the owner is in the foreground, a click elsewhere leaves the menu open. Without WM_NULL afterwards, the
    // next menu closes at once.
    user32.SetForegroundWindow(this.owner);
    const alignment = user32.GetSystemMetrics(SM_MENUDROPALIGNMENT) ? TPM_RIGHTALIGN : 0;
    const chosen = user32.TrackPopupMenu(menu, GIVE_CHOICE | alignment, x, y, 0, this.owner, null);
    user32.PostMessageW(this.owner, WM_NULL, 0, 0);
    user32.DestroyMenu(menu);
    return chosen - 1;
  }

  remove(id: number): void {
    const icon = this.icons.get(id);
    if (!icon) return;
    this.icons.delete(id);
    user32.EndMenu();
    shell32.Shell_NotifyIconW(NIM_DELETE, this.describe(id, icon, ''));
    user32.DestroyIcon(icon);
  }

  close(): void {
    for (const id of this.icons.keys()) this.remove(id);
  }

  /** NOTIFYICONDATAW: its size, the owner, the id, flags, the message, the icon, the tooltip, and later the version. */
  private describe(id: number, icon: Handle, tooltip: string): Buffer {
    const tooltipAt = 4 * POINTER_BYTES + 8;
    const data = Buffer.alloc(tooltipAt + 928 + POINTER_BYTES);
    data.writeUInt32LE(data.length, 0);
    writePointer(data, POINTER_BYTES, this.owner);
    [id, FIELDS, TRAY_MESSAGE].forEach((value, index) => data.writeUInt32LE(value, 2 * POINTER_BYTES + 4 * index));
    writePointer(data, 3 * POINTER_BYTES + 8, icon);
    data.write(tooltip.slice(0, LONGEST_TOOLTIP).toWellFormed(), tooltipAt, 'utf16le');
    data.writeUInt32LE(NOTIFYICON_VERSION_4, tooltipAt + 776);
    return data;
  }
}

function createIcon({ width, height, pixels }: Image): Handle {
  const blueFirst = pixels.map((value, at) => (at % 2 ? value : pixels[at ^ 2]!));
  // Alpha decides what shows, so the mask is empty. Its rows are whole words.
  const mask = Buffer.alloc(Math.ceil(width / 16) * 2 * height);
  const icon = user32.CreateIcon(0, width, height, 1, 32, mask, blueFirst);
  if (!icon) throw lastWin32Error('the tray icon');
  return icon;
}

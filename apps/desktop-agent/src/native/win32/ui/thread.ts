// Windows, hotkeys and tray icons belong to a thread that waits for messages, which Node's own thread cannot do.
import { parentPort, receiveMessageOnPort, workerData } from 'node:worker_threads';
import { useScreenPixels } from '../bindings.js';
import { kernel32, lastWin32Error, user32 } from './bindings.js';
import { OverlayWindows } from './overlay-windows.js';
import { CELLS, REQUEST_WAITING, type ThreadMessage, type ThreadRequest, WM_CLOSE } from './protocol.js';
import { TRAY_MESSAGE, TrayIcons } from './tray-icons.js';
import { WindowClass } from './window-class.js';

const WS_EX_TOOLWINDOW = 0x80;
const WM_CONTEXTMENU = 0x7b;
const WM_HOTKEY = 0x312;
const NIN_SELECT = 0x400;
const NIN_KEYSELECT = 0x401;
const MOD_NOREPEAT = 0x4000;
const MSGFLT_ALLOW = 1;
const ERROR_HOTKEY_ALREADY_REGISTERED = 1409;
const TASKBAR_CREATED = user32.RegisterWindowMessageW('TaskbarCreated');

const cells = workerData as Int32Array;
const report = (message: ThreadMessage): void => parentPort!.postMessage(message);
const keys = new Set<number>();
let closing = false;

useScreenPixels();
const ownerClass = new WindowClass('HooklinePresence', (_window, message, first, second) => {
  // Requests come as messages because an open menu runs a message loop of its own, in place of the one below.
  if (message === REQUEST_WAITING) answerNext();
  else if (message === WM_HOTKEY) report({ type: 'key', id: first });
  else if (message === TRAY_MESSAGE) onTrayMessage(Number(first), Number(second));
  else if (message === TASKBAR_CREATED) report({ type: 'taskbar' });
  else if (message === WM_CLOSE) leaveLoop();
  else return undefined;
  return 0;
});
// Never shown. It is not a message-only window, because those miss the taskbar's broadcast.
const owner = ownerClass.createWindow(WS_EX_TOOLWINDOW);
// Otherwise an agent that runs as administrator would not get the taskbar's messages.
for (const each of [TASKBAR_CREATED, TRAY_MESSAGE]) user32.ChangeWindowMessageFilterEx(owner, each, MSGFLT_ALLOW, null);
const overlays = new OverlayWindows();
const tray = new TrayIcons(owner);

const requests = {
  /** Returns false if another program has the hotkey. */
  registerHotkey(id: number, modifiers: number, key: number): boolean {
    if (user32.RegisterHotKey(owner, id, modifiers | MOD_NOREPEAT, key)) {
      keys.add(id);
      return true;
    }
    if (kernel32.GetLastError() === ERROR_HOTKEY_ALREADY_REGISTERED) return false;
    throw lastWin32Error('the hotkey');
  },
  releaseKey(id: number): void {
    if (keys.delete(id)) user32.UnregisterHotKey(owner, id);
  },
  addOverlay: overlays.add.bind(overlays),
  paintOverlay: overlays.paint.bind(overlays),
  removeOverlay: overlays.remove.bind(overlays),
  putIcon: tray.put.bind(tray),
  openMenu: tray.openMenu.bind(tray),
  removeIcon: tray.remove.bind(tray),
};
export type ThreadRequests = typeof requests;

function answerNext(): void {
  const received = receiveMessageOnPort(parentPort!);
  if (!received) return;
  const { serial, name, args } = received.message as ThreadRequest;
  try {
    const perform = requests[name as keyof ThreadRequests] as (...values: unknown[]) => unknown;
    report({ type: 'answer', serial, value: perform(...args) });
  } catch (error) {
    report({ type: 'answer', serial, error: (error as Error).message });
  }
}

/**
 * Each number packs two 16-bit values: `anchor` has x and y, which may be negative, and `what` the event and the icon's
 * id.
 */
function onTrayMessage(anchor: number, what: number): void {
  const [event, id] = [what & 0xffff, what >>> 16];
  if (event === NIN_SELECT || event === NIN_KEYSELECT) report({ type: 'activate', id });
  if (event === WM_CONTEXTMENU) report({ type: 'menu', id, at: { x: (anchor << 16) >> 16, y: anchor >> 16 } });
}

function leaveLoop(): void {
  closing = true;
  user32.EndMenu();
  user32.PostQuitMessage(0);
}

if (Atomics.compareExchange(cells, CELLS.window, 0, owner) === 0) {
  report({ type: 'ready' });
  const message = Buffer.alloc(48);
  while (!closing && user32.GetMessageW(message, 0, 0, 0) > 0) user32.DispatchMessageW(message);
}

tray.close();
overlays.close();
for (const id of keys) requests.releaseKey(id);
user32.DestroyWindow(owner);
ownerClass.close();
Atomics.store(cells, CELLS.finished, 1);
Atomics.notify(cells, CELLS.finished);

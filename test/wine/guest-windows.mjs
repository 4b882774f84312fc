// A Windows program whose windows the tests open, change and watch.
import koffi from 'koffi';
import { bind, callbackType, user32 } from '../../dist/apps/desktop-agent/src/native/win32/bindings.js';

const api = {
  ...bind('user32.dll', {
    CreateWindowExW: 'handle uint text text uint int int int int handle handle handle memory',
    DefWindowProcW: 'handle handle uint handle handle',
    DestroyWindow: 'int handle',
    GetKeyState: 'short int',
    MoveWindow: 'int handle int int int int int',
    NotifyWinEvent: 'int uint handle int int',
    RegisterClassW: 'char memory',
    SetWindowTextW: 'int handle text',
    ShowWindow: 'int handle int',
    TranslateMessage: 'int memory',
  }),
  ...bind('gdi32.dll', { CreateSolidBrush: 'handle uint' }),
};
const WM_CHAR = 0x102;
const KEY_DOWNS = [0x100, 0x104];
const CLICKS = { 0x201: 'left', 0x203: 'left twice', 0x204: 'right', 0x207: 'middle' };
const MODIFIERS = { ctrl: 0x11, alt: 0x12, shift: 0x10 };
const CS_DBLCLKS = 0x8;
const WS_VISIBLE_OVERLAPPEDWINDOW = 0x10cf_0000;
const WS_EX_TOOLWINDOW = 0x80;
const SW_MINIMIZE = 6;

const received = new Map();
const procedure = koffi.register(
  (window, message, first, second) => {
    const got = received.get(window);
    if (message === WM_CHAR && got) got.text += String.fromCharCode(first);
    if (CLICKS[message]) got?.clicks.push(CLICKS[message]);
    if (KEY_DOWNS.includes(message)) {
      got?.keys.push({
        key: first,
        held: Object.keys(MODIFIERS).filter((name) => api.GetKeyState(MODIFIERS[name]) < 0),
      });
    }
    return api.DefWindowProcW(window, message, first, second);
  },
  callbackType('intptr_t', ['intptr_t', 'uint32_t', 'intptr_t', 'intptr_t']),
);

const className = Buffer.from('TestWindow\0', 'utf16le');
const red = api.CreateSolidBrush(0x0000ff);
// WNDCLASSW on 64 bits.
const fields = [CS_DBLCLKS, procedure, 0, 0, 0, 0, red, 0, koffi.address(className)];
api.RegisterClassW(BigInt64Array.from(fields, BigInt));

const message = Buffer.alloc(48);
let hung = false;
setInterval(() => {
  if (hung) return;
  while (user32.PeekMessageW(message, 0, 0, 0, 1)) {
    api.TranslateMessage(message);
    user32.DispatchMessageW(message);
  }
}, 10);

export default {
  open(title, { x, y, width, height }, kind) {
    const styles = [kind === 'tool' ? WS_EX_TOOLWINDOW : 0, 'TestWindow', title, WS_VISIBLE_OVERLAPPEDWINDOW];
    const window = api.CreateWindowExW(...styles, x, y, width, height, 0, 0, 0, null);
    received.set(window, { text: '', keys: [], clicks: [] });
    return String(window);
  },
  rename: (id, title) => api.SetWindowTextW(Number(id), title),
  move: (id, { x, y, width, height }) => api.MoveWindow(Number(id), x, y, width, height, 1),
  minimise: (id) => api.ShowWindow(Number(id), SW_MINIMIZE),
  close: (id) => api.DestroyWindow(Number(id)),
  announce: (id, event) => api.NotifyWinEvent(event, Number(id), 0, 0),
  received: (id) => received.get(Number(id)),
  /** Stops or resumes taking messages, which is all that a hang is to Windows. */
  hang: (value) => void (hung = value),
  pid: () => process.pid,
};

import koffi from 'koffi';
import * as shared from '../bindings.js';

const { bind } = shared;

export const user32 = {
  ...shared.user32,
  ...bind('user32.dll', {
    AppendMenuW: 'int handle uint handle text',
    ChangeWindowMessageFilterEx: 'int handle uint uint memory',
    CreateIcon: 'handle handle int int uint uint memory memory',
    CreatePopupMenu: 'handle',
    CreateWindowExW: 'handle uint text text uint int int int int handle handle handle memory',
    DefWindowProcW: 'handle handle uint handle handle',
    DestroyIcon: 'int handle',
    DestroyMenu: 'int handle',
    DestroyWindow: 'int handle',
    EndMenu: 'int',
    FillRect: 'int handle memory handle',
    GetAsyncKeyState: 'short int',
    GetClientRect: 'int handle memory',
    GetCursorPos: 'int memory',
    GetDoubleClickTime: 'uint',
    GetMessageW: 'int memory handle uint uint',
    IsZoomed: 'int handle',
    PostMessageW: 'int handle uint handle handle',
    PostQuitMessage: 'int int',
    RedrawWindow: 'int handle memory handle uint',
    RegisterClassW: 'char memory',
    RegisterHotKey: 'int handle int uint uint',
    RegisterWindowMessageW: 'uint text',
    SetLayeredWindowAttributes: 'int handle uint uint uint',
    SetWindowRgn: 'int handle handle int',
    ShowWindow: 'int handle int',
    TrackPopupMenu: 'int handle uint int int int handle memory',
    UnregisterClassW: 'int text handle',
    UnregisterHotKey: 'int handle int',
  }),
};

export const gdi32 = {
  ...shared.gdi32,
  ...bind('gdi32.dll', {
    CombineRgn: 'int handle handle handle int',
    CreateRectRgn: 'handle int int int int',
    CreateSolidBrush: 'handle uint',
  }),
};

export const kernel32 = bind('kernel32.dll', { GetLastError: 'uint', GetModuleHandleW: 'handle text' });
export const shell32 = bind('shell32.dll', { Shell_NotifyIconW: 'int uint memory' });
export const shcore = bind('shcore.dll', { GetDpiForMonitor: 'int handle int memory memory' });

export const POINTER_BYTES = koffi.sizeof('void *');

export function writePointer(structure: Buffer, offset: number, value: number | bigint): void {
  const bytes = Buffer.alloc(8);
  bytes.writeBigUInt64LE(BigInt.asUintN(64, BigInt(value)));
  bytes.copy(structure, offset, 0, POINTER_BYTES);
}

/** Call this before anything else can overwrite the thread's last error. */
export function lastWin32Error(what: string): Error {
  return new Error(`Windows refused ${what} (error ${kernel32.GetLastError()})`);
}

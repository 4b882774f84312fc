import koffi, { type TypeObject } from 'koffi';

/** Handles are passed as integers, so they compare with ===, and 0 is NULL. */
export type Handle = number;

type Argument = number | string | ArrayBufferView | bigint | null | ((...values: number[]) => number);
type Bound = (...values: Argument[]) => number;

const TYPES: Record<string, string | TypeObject> = {
  handle: 'intptr_t',
  int: 'int32_t',
  uint: 'uint32_t',
  short: 'int16_t',
  char: 'uint16_t',
  text: 'str16',
  // Structures and out-parameters are typed arrays, which koffi passes without copying.
  memory: 'void *',
  eachWindow: callbackType('int', ['intptr_t', 'intptr_t']),
  eachMonitor: callbackType('int', ['intptr_t', 'intptr_t', 'intptr_t', 'intptr_t']),
};

export const WIN_EVENT_CALLBACK = callbackType('void', [
  'intptr_t',
  'uint32_t',
  'intptr_t',
  'int32_t',
  'int32_t',
  'uint32_t',
  'uint32_t',
]);

export function callbackType(result: string, parameters: string[]): TypeObject {
  return koffi.pointer(koffi.proto('__stdcall', null, result, parameters));
}

/** A signature is the result's type and then each parameter's, as named in TYPES. */
export function bind<Name extends string>(file: string, signatures: Record<Name, string>): Record<Name, Bound> {
  const library = koffi.load(file);
  const bound = Object.entries<string>(signatures).map(([name, signature]) => {
    const [result, ...parameters] = signature.split(' ').map((type) => TYPES[type]!);
    return [name, library.func('__stdcall', name, result!, parameters)];
  });
  return Object.fromEntries(bound) as Record<Name, Bound>;
}

export const user32 = bind('user32.dll', {
  DispatchMessageW: 'handle memory',
  EnumDisplayMonitors: 'int handle memory eachMonitor handle',
  EnumWindows: 'int eachWindow handle',
  FindWindowExW: 'handle handle handle text text',
  GetAncestor: 'handle handle uint',
  GetClassNameW: 'int handle memory int',
  GetDC: 'handle handle',
  GetForegroundWindow: 'handle',
  GetKeyboardLayout: 'handle uint',
  GetLastActivePopup: 'handle handle',
  GetMonitorInfoW: 'int handle memory',
  GetSystemMetrics: 'int int',
  GetWindowLongW: 'int handle int',
  GetWindowPlacement: 'int handle memory',
  GetWindowRect: 'int handle memory',
  GetWindowThreadProcessId: 'uint handle memory',
  InternalGetWindowText: 'int handle memory int',
  IsHungAppWindow: 'int handle',
  IsIconic: 'int handle',
  IsWindow: 'int handle',
  IsWindowEnabled: 'int handle',
  IsWindowVisible: 'int handle',
  MapVirtualKeyExW: 'uint uint uint handle',
  MsgWaitForMultipleObjectsEx: 'uint uint memory uint uint uint',
  PeekMessageW: 'int memory handle uint uint uint',
  ReleaseDC: 'int handle handle',
  SendInput: 'uint uint memory int',
  SetCursorPos: 'int int int',
  SetForegroundWindow: 'int handle',
  SetThreadDpiAwarenessContext: 'handle handle',
  SetWindowPos: 'int handle handle int int int int uint',
  SetWinEventHook: 'handle uint uint handle memory uint uint uint',
  ShowWindowAsync: 'int handle int',
  UnhookWinEvent: 'int handle',
  VkKeyScanExW: 'short char handle',
});

export const kernel32 = bind('kernel32.dll', {
  CloseHandle: 'int handle',
  CreateEventW: 'handle memory int int text',
  MultiByteToWideChar: 'int uint uint memory int memory int',
  OpenProcess: 'handle uint int uint',
  QueryFullProcessImageNameW: 'int handle uint memory memory',
  SetEvent: 'int handle',
  WaitForSingleObject: 'uint handle uint',
});

export const advapi32 = bind('advapi32.dll', {
  GetTokenInformation: 'int handle int memory uint memory',
  OpenProcessToken: 'int handle uint memory',
});

export const gdi32 = bind('gdi32.dll', {
  BitBlt: 'int handle int int int int handle int int uint',
  CreateCompatibleBitmap: 'handle handle int int',
  CreateCompatibleDC: 'handle handle',
  DeleteDC: 'int handle',
  DeleteObject: 'int handle',
  GetDIBits: 'int handle handle uint uint memory memory uint',
  SelectObject: 'handle handle handle',
});

export const dwmapi = bind('dwmapi.dll', { DwmGetWindowAttribute: 'int handle uint memory uint' });

const PER_MONITOR_AWARE_V2 = -4;
const PER_MONITOR_AWARE = -3;

/** Without this, Windows scales the calling thread's coordinates and pictures on any monitor that is not at 100%. */
export function useScreenPixels(): void {
  if (!user32.SetThreadDpiAwarenessContext(PER_MONITOR_AWARE_V2))
    user32.SetThreadDpiAwarenessContext(PER_MONITOR_AWARE);
}

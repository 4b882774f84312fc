import koffi from 'koffi';
import { callbackType, type Handle } from '../bindings.js';
import { kernel32, lastWin32Error, POINTER_BYTES, user32, writePointer } from './bindings.js';

/** Returns undefined to leave a message to Windows' default handling. */
type Procedure = (window: Handle, message: number, first: number, second: number) => number | undefined;

const WS_POPUP = 0x8000_0000;
const PROCEDURE = callbackType('intptr_t', ['intptr_t', 'uint32_t', 'intptr_t', 'intptr_t']);
const program = kernel32.GetModuleHandleW(null);

/**
 * A window class is registered for the whole process, but its procedure runs on one thread. So only one thread at a
 * time can use a class name.
 */
export class WindowClass {
  private readonly callback: ReturnType<typeof koffi.register>;

  constructor(
    private readonly name: string,
    procedure: Procedure,
  ) {
    this.callback = koffi.register(
      (...message: Parameters<Procedure>) => procedure(...message) ?? user32.DefWindowProcW(...message),
      PROCEDURE,
    );
    const text = Buffer.from(`${name}\0`, 'utf16le');
    // WNDCLASSW: a style, the procedure, two counts, the program, an icon, a cursor, a brush, a menu, and the name.
    const fields = Buffer.alloc(8 * POINTER_BYTES + 8);
    writePointer(fields, POINTER_BYTES, koffi.address(this.callback));
    writePointer(fields, 2 * POINTER_BYTES + 8, program);
    writePointer(fields, 7 * POINTER_BYTES + 8, koffi.address(text));
    if (!user32.RegisterClassW(fields)) throw lastWin32Error(`the window class ${name}`);
  }

  /** It is hidden, and has no frame. */
  createWindow(extendedStyle: number): Handle {
    const window = user32.CreateWindowExW(extendedStyle, this.name, '', WS_POPUP, 0, 0, 1, 1, 0, 0, program, null);
    if (!window) throw lastWin32Error('a new window');
    return window;
  }

  /** Call this after its windows are destroyed. */
  close(): void {
    user32.UnregisterClassW(this.name, program);
    koffi.unregister(this.callback);
  }
}

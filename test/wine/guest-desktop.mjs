import { gdi32, kernel32 } from '../../dist/apps/desktop-agent/src/native/win32/bindings.js';
import { openDesktop } from '../../dist/apps/desktop-agent/src/native/open.js';

const desktop = await openDesktop();
let stop;

export default {
  ...desktop,
  type: (text) => desktop.type(text, new AbortController().signal),
  async capture(area) {
    const picture = await desktop.capture(area);
    return { ...picture, pixels: picture.pixels.toString('base64') };
  },
  watch: (tell) => void (stop = desktop.onChange(tell)),
  unwatch: () => stop(),
  disableTimers: () => void (globalThis.setInterval = () => undefined),
  /** Wine gives out free handles before new ones, so leaked ones push these up. */
  nextHandles() {
    const event = kernel32.CreateEventW(null, 0, 0, null);
    kernel32.CloseHandle(event);
    const context = gdi32.CreateCompatibleDC(0);
    gdi32.DeleteDC(context);
    return { kernel: event, drawing: context & 0xffff };
  },
};

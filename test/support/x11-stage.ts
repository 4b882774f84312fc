import { afterAll, beforeAll, expect, onTestFinished, vi } from 'vitest';
import type { Desktop, NativeWindow } from '../../apps/desktop-agent/src/native/desktop.js';
import { openDesktop, openNativeUi } from '../../apps/desktop-agent/src/native/open.js';
import type { NativeUi } from '../../apps/desktop-agent/src/native/native-ui.js';
import { XConnection } from '../../apps/desktop-agent/src/native/x11/connection.js';
import { type Display, startDisplay } from './display.js';
import { openXterm } from './x11-windows.js';

/** A display with Openbox and the agent's native layer on it, for the tests of the suite that makes it. */
export class Stage {
  display!: Display;
  desktop!: Desktop;
  presence!: NativeUi;
  /** Another program's view of the server. */
  x!: XConnection;

  constructor() {
    beforeAll(async () => {
      vi.stubEnv('XAUTHORITY', '/dev/null');
      this.display = await startDisplay();
      const { env, name } = this.display;
      [this.desktop, this.presence, this.x] = await Promise.all([
        openDesktop(env),
        openNativeUi(env),
        XConnection.open(name),
      ]);
    });
    afterAll(async () => {
      this.x.close();
      await Promise.all([this.desktop.close(), this.presence.close()]);
      await this.display.stop();
    });
  }

  xdotool(words: string): Promise<string> {
    return this.display.run('xdotool', ...words.split(' '));
  }

  /** An xterm that has the focus, and is closed when the test ends. */
  async open(wanted: Parameters<typeof openXterm>[1]): ReturnType<typeof openXterm> {
    const window = await openXterm(this.display, wanted);
    onTestFinished(() => window.close());
    await expect.poll(() => this.find(window.id)).toMatchObject({ visible: true, active: true });
    return window;
  }

  async find(windowId: string): Promise<NativeWindow | undefined> {
    return (await this.desktop.windows()).find(({ id }) => id === windowId);
  }

  /** As 0xRRGGBB. */
  async colourAt(x: number, y: number): Promise<number> {
    return (await this.desktop.capture({ x, y, width: 1, height: 1 })).pixels.readUIntBE(0, 3);
  }

  /** How many pixels of the screen have this colour. */
  async count(colour: number): Promise<number> {
    const { pixels } = await this.desktop.capture((await this.desktop.monitors())[0]!);
    let found = 0;
    for (let at = 0; at < pixels.length; at += 4) if (pixels.readUIntBE(at, 3) === colour) found++;
    return found;
  }
}

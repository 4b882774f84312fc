import type { Bounds } from '#contracts';
import type { Chord, Point } from '../../desktop.js';
import type { Closable, NativeUi, Overlay, Screen, Tray, TrayConfig } from '../../native-ui.js';
import { XConnection } from '../connection.js';
import { EVENT_MASKS } from '../protocol.js';
import { readScreens } from '../screen.js';
import { Hotkeys } from './hotkeys.js';
import { OverlayLayer } from './overlay-layer.js';
import { TrayIcon } from './tray.js';
import { WindowVisibility } from './window-visibility.js';

const MAIN_BUTTON = 1 << 8;

/** It has an X connection of its own. When that closes, the server removes its windows and releases its hotkeys. */
export class X11Ui implements NativeUi {
  private readonly hotkeys: Hotkeys;
  private readonly layer: OverlayLayer;
  private readonly visibility: WindowVisibility;

  private constructor(private readonly x: XConnection) {
    this.hotkeys = new Hotkeys(x);
    this.layer = new OverlayLayer(x);
    this.visibility = new WindowVisibility(x);
  }

  static async open(display: string): Promise<X11Ui> {
    const x = await XConnection.open(display);
    await x.select(x.root, EVENT_MASKS.structure | EVENT_MASKS.substructure);
    return new X11Ui(x);
  }

  registerHotkey(chord: Chord, pressed: () => void): Promise<Closable> {
    return this.hotkeys.hold(chord, pressed);
  }

  addTray(config: TrayConfig, docked: (isShown: boolean) => void): Promise<Tray> {
    return TrayIcon.add(this.x, config, docked);
  }

  addOverlay(colour: number): Promise<Overlay> {
    return this.layer.add(colour);
  }

  async pointer(): Promise<{ at: Point; pressed: boolean }> {
    const { rootX, rootY, keyMask } = await this.x.request('QueryPointer', this.x.root);
    return { at: { x: rootX, y: rootY }, pressed: (keyMask & MAIN_BUTTON) !== 0 };
  }

  screens(): Promise<Screen[]> {
    return readScreens(this.x);
  }

  hide(windowId: string): Promise<void> {
    return this.visibility.hide(windowId);
  }

  show(windowId: string, bounds?: Bounds): Promise<void> {
    return this.visibility.show(windowId, bounds);
  }

  async close(): Promise<void> {
    this.x.close();
  }
}

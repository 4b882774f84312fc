import type { NativeUi } from '../../native-ui.js';
import { XConnection } from '../connection.js';
import { EVENT_MASKS } from '../protocol.js';
import { readScreens } from '../screen.js';
import { Hotkeys } from './hotkeys.js';
import { OverlayLayer } from './overlay-layer.js';
import { TrayIcon } from './tray.js';
import { WindowVisibility } from './window-visibility.js';

const MAIN_BUTTON = 1 << 8;

/** It has an X connection of its own. When that closes, the server removes its windows and releases its hotkeys. */
export async function openX11Ui(display: string): Promise<NativeUi> {
  const x = await XConnection.open(display);
  await x.select(x.root, EVENT_MASKS.structure | EVENT_MASKS.substructure);
  const hotkeys = new Hotkeys(x);
  const layer = new OverlayLayer(x);
  const visibility = new WindowVisibility(x);
  return {
    registerHotkey: (chord, pressed) => hotkeys.hold(chord, pressed),
    addTray: (config, docked) => TrayIcon.add(x, config, docked),
    addOverlay: (colour) => layer.add(colour),
    async pointer() {
      const { rootX, rootY, keyMask } = await x.request('QueryPointer', x.root);
      return { at: { x: rootX, y: rootY }, pressed: (keyMask & MAIN_BUTTON) !== 0 };
    },
    screens: () => readScreens(x),
    hide: (windowId) => visibility.hide(windowId),
    show: (windowId, bounds) => visibility.show(windowId, bounds),
    close: async () => x.close(),
  };
}

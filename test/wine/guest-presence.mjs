import { Overlays } from '../../dist/apps/desktop-agent/src/companion/overlays/overlays.js';
import { pickWindow } from '../../dist/apps/desktop-agent/src/companion/overlays/window-picker.js';
import { openNativeUi } from '../../dist/apps/desktop-agent/src/native/open.js';
import { HotkeyTakenError } from '../../dist/apps/desktop-agent/src/native/native-ui.js';
import { gdi32, shell32, user32 } from '../../dist/apps/desktop-agent/src/native/win32/ui/bindings.js';
import desktop from './guest-desktop.mjs';

const NIM_DELETE = 2;
const HWND_BROADCAST = 0xffff;

let presence = await openNativeUi();
const frames = new Overlays(desktop, presence);
const heard = [];
const hear = (what) => () => void heard.push(what);
let key, tray, overlay;

const look = (colour) => ({
  icon: (size) => ({ width: size, height: size, pixels: Buffer.alloc(size * size * 4, `${colour}ff`, 'hex') }),
  tooltip: `Hookline ${'long '.repeat(100)}`,
  menu: [
    { label: 'Größe & 日本語' },
    { label: 'Show', choose: hear(`show ${colour}`) },
    { label: 'Quit', choose: hear('quit') },
  ],
  activate: hear('activate'),
});

export default {
  ...desktop,
  pointer: () => presence.pointer(),
  screens: () => presence.screens(),
  hide: (id) => presence.hide(id),
  show: (id, bounds) => presence.show(id, bounds ?? undefined),
  heard: () => heard,
  forget: () => void heard.splice(0),
  async registerHotkey(chord) {
    try {
      key = await presence.registerHotkey(chord, hear('key'));
      return 'held';
    } catch (error) {
      if (error instanceof HotkeyTakenError) return 'taken';
      throw error;
    }
  },
  releaseKey: () => key.close(),
  addTray: async (colour) =>
    void (tray = await presence.addTray(look(colour), (shown) => heard.push(`docked ${shown}`))),
  updateTray: (colour) => tray.update(look(colour)),
  closeTray: () => tray.close(),
  /** A taskbar that starts again has no icons. The agent's ids count up from 1. */
  emptyTaskbar() {
    const data = Buffer.alloc(976);
    data.writeUInt32LE(data.length);
    data.writeUInt32LE(user32.FindWindowExW(0, 0, 'HooklinePresence', null), 8);
    for (let id = 1; id < 50; id++) {
      data.writeUInt32LE(id, 16);
      shell32.Shell_NotifyIconW(NIM_DELETE, data);
    }
  },
  announceTaskbar: () => user32.PostMessageW(HWND_BROADCAST, user32.RegisterWindowMessageW('TaskbarCreated'), 0, 0),
  addOverlay: async (colour) => void (overlay = await presence.addOverlay(colour)),
  paint: (areas) => overlay.paint(areas),
  closeOverlay: () => overlay.close(),
  frame: (colours) => frames.set(colours),
  point: async () => (await pickWindow(desktop, presence, { eligible: () => true }))?.id ?? null,
  async reopen() {
    await presence.close();
    presence = await openNativeUi();
  },
  /** Wine gives out free handles before new ones, so leaked ones push these up. */
  nextHandles() {
    const [region, menu] = [gdi32.CreateRectRgn(0, 0, 1, 1), user32.CreatePopupMenu()];
    gdi32.DeleteObject(region);
    user32.DestroyMenu(menu);
    return { drawing: region & 0xffff, user: (menu & 0xffff) / 2 };
  },
};

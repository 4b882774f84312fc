import { setTimeout as sleep } from 'node:timers/promises';
import type { Desktop, NativeWindow } from '../../native/desktop.js';
import { HotkeyTakenError, type NativeUi } from '../../native/native-ui.js';
import { contains } from '../../windows/areas.js';
import { opaqueWindows } from './geometry.js';
import { Overlays } from './overlays.js';

/** The browser captures pointer events while the button is held, so the pointer has to be polled. */
const POLL_MS = 16;
const LIMIT_MS = 60_000;
const OUTLINE = { colour: 0xf59e0b, thickness: 5 };

export interface PickOptions {
  /** Whether this window may be chosen. An ineligible window still hides those under it. */
  eligible: (window: NativeWindow) => boolean;
  signal?: AbortSignal;
  /** The outline's colour, as 0xRRGGBB. */
  colour?: number;
  limitMs?: number;
}

/**
 * Lets the user choose a window by dragging. Call it while the main button is held: it outlines the window under the
 * pointer, and returns the one that the button is released over. Returns undefined on Escape, on an abort, after the
 * time limit, or if that window is not eligible.
 */
export async function pickWindow(
  desktop: Desktop,
  ui: NativeUi,
  { eligible, signal, colour = OUTLINE.colour, limitMs = LIMIT_MS }: PickOptions,
): Promise<NativeWindow | undefined> {
  const deadline = performance.now() + limitMs;
  let escaped = false;
  const isCancelled = (): boolean => escaped || !!signal?.aborted || performance.now() > deadline;
  const escape = await ui
    .registerHotkey({ modifiers: [], key: 'escape' }, () => (escaped = true))
    .catch((error: unknown) => {
      // Without Escape, the user can still cancel by releasing over something that is not eligible.
      if (!(error instanceof HotkeyTakenError)) throw error;
    });
  const outline = new Overlays(desktop, ui, OUTLINE);
  try {
    const screens = await ui.screens();
    let outlined: string | undefined;
    while (!isCancelled()) {
      const { at, pressed } = await ui.pointer();
      const under = opaqueWindows(await desktop.windows(), screens).find(({ bounds }) => contains(bounds, at));
      const target = under && eligible(under) ? under : undefined;
      if (!pressed) return isCancelled() ? undefined : target;
      if (target?.id !== outlined) await outline.set(target ? [[target.id, colour]] : []);
      outlined = target?.id;
      await sleep(POLL_MS);
    }
    return undefined;
  } finally {
    await Promise.all([outline.close(), escape?.close()]);
  }
}

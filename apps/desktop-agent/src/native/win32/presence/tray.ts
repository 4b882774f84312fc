import type { Point } from '../../desktop.js';
import type { Tray, TrayLook } from '../../presence.js';
import { user32 } from './bindings.js';
import { listScreens } from './screens.js';
import type { ThreadLink } from './thread-link.js';

const ICON_SIZE = 16;

export async function addTray(thread: ThreadLink, look: TrayLook, docked: (isShown: boolean) => void): Promise<Tray> {
  let wasShown: boolean | undefined;
  let closed = false;
  let activatedAt = -Infinity;

  async function put(): Promise<void> {
    if (closed) return;
    const size = Math.round(ICON_SIZE * (listScreens()[0]?.scale ?? 1));
    const isShown = await thread.ask('putIcon', id, look.icon(size), look.tooltip);
    if (isShown === wasShown || closed) return;
    wasShown = isShown;
    docked(isShown);
  }

  async function openMenu(at: Point): Promise<void> {
    // The index refers to the menu as it was opened, even if it is updated meanwhile.
    const { menu } = look;
    const items = menu.map(({ label, choose }) => ({ label, enabled: !!choose }));
    menu[await thread.ask('openMenu', items, at)]?.choose?.();
  }

  /** Many users double-click an icon, and the second click would undo the first. */
  function activate(): void {
    if (performance.now() - activatedAt < user32.GetDoubleClickTime()) return;
    activatedAt = performance.now();
    look.activate();
  }

  const warn = (error: Error): void => process.emitWarning(`The tray icon failed: ${error.message}`);
  const id = thread.reserve((happening) => {
    if (happening.type === 'activate') activate();
    if (happening.type === 'menu') openMenu(happening.at).catch(warn);
    if (happening.type === 'taskbar') put().catch(warn);
  });
  const close = (): Promise<void> => {
    closed = true;
    return thread.release('removeIcon', id);
  };
  await put().catch(async (error: unknown) => {
    await close();
    throw error;
  });
  return {
    update(next) {
      look = next;
      return put();
    },
    close,
  };
}

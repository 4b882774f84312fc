import type { Desktop } from './desktop.js';
import type { NativeUi } from './native-ui.js';

/** Opens this computer's window system. Throws, with the reason, if there is none that the agent can use. */
export async function openDesktop(env = process.env, platform = process.platform): Promise<Desktop> {
  if (platform === 'win32') {
    const { openWin32Desktop } = await import('./win32/desktop.js');
    return openWin32Desktop();
  }
  const display = x11Display(env, platform);
  const { openX11Desktop } = await import('./x11/desktop.js');
  return openX11Desktop(display);
}

/** Opens what the companion needs besides the desktop. Throws as `openDesktop` does. */
export async function openNativeUi(env = process.env, platform = process.platform): Promise<NativeUi> {
  if (platform === 'win32') {
    const { openWin32Ui } = await import('./win32/ui/index.js');
    return openWin32Ui();
  }
  const display = x11Display(env, platform);
  const { openX11Ui } = await import('./x11/ui/index.js');
  return openX11Ui(display);
}

function x11Display(env: NodeJS.ProcessEnv, platform: NodeJS.Platform): string {
  if (platform === 'darwin') throw new Error('The agent cannot see or control the windows of macOS');
  // XWayland accepts connections but shows only some windows, so the deny list could not be enforced.
  if (env.XDG_SESSION_TYPE === 'wayland' || (env.WAYLAND_DISPLAY && env.XDG_SESSION_TYPE !== 'x11')) {
    throw new Error('Wayland does not let one program see the windows of others: log in with an X11 (Xorg) session');
  }
  const display = env.DISPLAY?.trim();
  if (!display) throw new Error('There is no display: DISPLAY is not set');
  return display;
}

import type { DesktopContext, WindowContext } from '#contracts';
import { fitText } from '../fit.js';
import type { Machine } from '../machine.js';
import type { NativeWindow } from '../native/desktop.js';
import { identifyApp } from './apps.js';

const MIN_SIDE = 100;
const MAX_WINDOWS = 30;
/** Thirty windows with titles this long, in any script, fit in one report. */
const MAX_TITLE = 300;
const MAX_NAME = 80;

export type DenyList = Pick<Machine, 'denies'>;

export function isDenied(window: NativeWindow, machine: DenyList): boolean {
  const { pid, process, className, title, showsDeniedPage } = window;
  if (showsDeniedPage) return true;
  return machine.denies({ pid, process, className, title, displayName: identifyApp(window).displayName });
}

export function describeWindow(window: NativeWindow): WindowContext {
  const { displayName, type } = identifyApp(window);
  return {
    id: window.id,
    title: fitLine(window.title, MAX_TITLE),
    process: fitLine(window.process, MAX_NAME),
    displayName: fitLine(displayName, MAX_NAME),
    type,
    bounds: window.bounds,
  };
}

/** The ordinary app windows that are not denied, including minimised ones. Foreground first. */
export function userWindows(all: NativeWindow[], machine: DenyList): NativeWindow[] {
  return all
    .filter((window) => !window.system && window.title.trim() !== '' && !isDenied(window, machine))
    .sort((a, b) => Number(b.active) - Number(a.active));
}

/** What the `desktop` source reports. */
export function desktopContext(all: NativeWindow[], machine: DenyList): DesktopContext {
  const shown = userWindows(all, machine).filter((window) => window.visible);
  const active = shown.find((window) => window.active);
  return {
    active: active ? describeWindow(active) : null,
    windows: shown
      .filter(({ bounds }) => bounds.width >= MIN_SIDE && bounds.height >= MIN_SIDE)
      .slice(0, MAX_WINDOWS)
      .map(describeWindow),
  };
}

function fitLine(text: string, max: number): string {
  return fitText(text.replace(/\p{Cc}+/gu, ' ').trim(), max);
}

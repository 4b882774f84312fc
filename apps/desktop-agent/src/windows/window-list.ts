import type { DesktopContext, WindowContext } from '#contracts';
import type { Machine } from '../machine.js';
import type { NativeWindow } from '../native/desktop.js';
import { truncateText } from '../truncate.js';
import { identifyApp } from './apps.js';

const MIN_SIDE = 100;
const MAX_WINDOWS = 30;
/** Thirty windows with titles this long, in any script, fit in one report. */
const MAX_TITLE = 300;
const MAX_NAME = 80;

const MAX_LISTED = 8;
const MAX_QUOTED = 60;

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
    title: truncateLine(window.title, MAX_TITLE),
    process: truncateLine(window.process, MAX_NAME),
    displayName: truncateLine(displayName, MAX_NAME),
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

function truncateLine(text: string, max: number): string {
  return truncateText(text.replace(/\p{Cc}+/gu, ' ').trim(), max);
}

const fold = (text: string): string => text.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim();
const quoted = (text: string): string => JSON.stringify(text.slice(0, MAX_QUOTED).toWellFormed());

/** Finds the one window that matches an id, an app's name or part of a title. Denied windows are treated as missing. */
export function findWindow(typed: string, all: NativeWindow[], machine: DenyList): NativeWindow {
  const wanted = fold(typed);
  const windows = userWindows(all, machine);
  const names = (window: NativeWindow): string[] =>
    [window.title, window.process, window.className, describeWindow(window).displayName].map(fold);
  // Other tools print the same id in decimal, or with leading zeros.
  const id = /^(0x[\da-f]+|\d+)$/.test(wanted) ? Number(wanted) : undefined;
  const matches = [
    windows.filter((window) => Number(window.id) === id),
    windows.filter((window) => names(window).includes(wanted.replace(/\.exe$/, ''))),
    windows.filter((window) => names(window).some((name) => name.includes(wanted))),
  ].find((found) => wanted !== '' && found.length > 0);
  if (!matches) throw new Error(`No window matches ${quoted(typed)}. Open windows: ${listed(windows) || 'none'}`);
  if (matches.length === 1) return matches[0]!;
  throw new Error(`${matches.length} windows match ${quoted(typed)}. Name one by its id: ${listed(matches)}`);
}

function listed(windows: NativeWindow[]): string {
  const lines = windows.slice(0, MAX_LISTED).map(describeWindow);
  const more = windows.length > MAX_LISTED ? [`and ${windows.length - MAX_LISTED} more`] : [];
  return [...lines.map(({ id, displayName, title }) => `${id} ${displayName} ${quoted(title)}`), ...more].join('; ');
}

import type { NativeWindow } from '../native/desktop.js';
import { type DenyList, describeWindow, userWindows } from './window-list.js';

const MAX_LISTED = 8;
const MAX_QUOTED = 60;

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

import { AppWindow, Folder, Globe, type LucideIcon, Monitor } from 'lucide-react';
import type { CompanionView } from './local.js';

/** A source that is shared, or could be. */
export interface Row {
  id: string;
  label: string;
  detail: string;
  icon: LucideIcon;
  colour?: string;
  /** Unset unless it is switched on. */
  state?: string;
  error?: string;
}

export function rowOf(id: string, view: CompanionView): Row {
  const source = view.sources.find((each) => each.id === id);
  return { id, ...describe(id, view), state: source && view.paused ? 'paused' : source?.state, error: source?.error };
}

function describe(id: string, { windows }: CompanionView): Omit<Row, 'id'> {
  if (id === 'desktop') return { label: 'Desktop', detail: 'All window titles', icon: Monitor };
  if (id === 'browser') return { label: 'Browser', detail: 'The open page', icon: Globe };
  if (id.startsWith('file:')) {
    const path = id.slice('file:'.length);
    return { label: path.split(/[/\\]/).at(-1) || path, detail: path, icon: Folder };
  }
  const window = windows.find((each) => `app:${each.id}` === id);
  if (!window) return { label: 'A window', detail: 'Untitled, or hidden by the deny list', icon: AppWindow };
  return { label: window.title, detail: window.displayName, icon: AppWindow, colour: window.colour };
}

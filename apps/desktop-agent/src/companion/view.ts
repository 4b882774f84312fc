// The types that the companion shares with its page. This file imports nothing, because the page is compiled without
// Node's types.

export interface CompanionSource {
  id: string;
  state: string;
  error?: string;
}

export interface CompanionWindow {
  id: string;
  title: string;
  displayName: string;
  /** The colour of its frame, as `#rrggbb`. */
  colour?: string;
}

export interface CompanionView {
  name: string;
  link: { state: 'connecting' | 'online' | 'offline' | 'stopped'; url?: string; deviceId?: string; reason?: string };
  paused: boolean;
  sources: CompanionSource[];
  /** Every window that can be shared. */
  windows: CompanionWindow[];
  allowed: string[];
  folders: readonly string[];
  unavailable: Record<string, string>;
  /** Unset if there is no hotkey, or it could not be registered. */
  hotkey?: string;
  /** Problems to show to the user, such as a hotkey that another program has. */
  notices: string[];
  pointing: boolean;
}

export type CompanionAction =
  | { action: 'connect' | 'disconnect'; source: string }
  | { action: 'pause' | 'resume' | 'point' | 'quit' };

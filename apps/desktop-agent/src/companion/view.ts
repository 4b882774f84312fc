// What the companion tells its page. It imports nothing, since the page is compiled with no Node in sight.

export interface CompanionSource {
  id: string;
  state: string;
  error?: string;
}

export interface CompanionWindow {
  id: string;
  title: string;
  displayName: string;
  /** Of its frame, as `#rrggbb`. */
  colour?: string;
}

export interface CompanionView {
  name: string;
  link: { state: 'connecting' | 'online' | 'offline' | 'stopped'; url?: string; deviceId?: string; reason?: string };
  paused: boolean;
  sources: CompanionSource[];
  /** All that can be connected. */
  windows: CompanionWindow[];
  allowed: string[];
  folders: readonly string[];
  unavailable: Record<string, string>;
  /** Unset if there is none, or it could not be had. */
  hotkey?: string;
  /** What does not work, such as a key that another program has. */
  notices: string[];
  pointing: boolean;
}

export type CompanionAction =
  | { action: 'connect' | 'disconnect'; source: string }
  | { action: 'pause' | 'resume' | 'point' | 'quit' };

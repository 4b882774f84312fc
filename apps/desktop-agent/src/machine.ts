import type { Desktop } from './native/desktop.js';

/** What the user has allowed, on the device itself. */
export interface Permissions {
  /** Real paths, with links resolved. */
  folders: readonly string[];
  /** Real paths of credential files, or of folders with them, that file tools may touch. Unset: none. */
  credentials?: readonly string[];
  shell: boolean;
  browser: boolean;
  desktop: boolean;
  vision: boolean;
  editor: boolean;
}

/** This computer as sources and tools see it: the permissions, the deny list, the desktop and the browser. */
export interface Machine {
  permissions: Permissions;
  /**
   * Returns the window system, and reopens it if the connection was lost. Throws, with the reason, if there is none.
   */
  desktop(): Promise<Desktop>;
  /** Whether the deny list names it. Nothing about such a window or tab leaves the device. */
  denies(subject: {
    pid?: number | null;
    process?: string;
    className?: string;
    displayName?: string;
    title?: string;
    url?: string;
  }): boolean;
  browser: {
    /** Unset: found on PATH and in the usual places. */
    executable?: string;
    /** Where the user's own browser has the DevTools protocol open, if it has. */
    devToolsUrl?: string;
    headless: boolean;
  };
  /** The folder of the agent's own files, including its key. No tool may access it. */
  stateFolder: string;
}

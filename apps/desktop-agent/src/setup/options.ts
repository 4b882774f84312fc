export const DEFAULT_HOTKEY = 'Alt+N';

/** The command line, as typed. */
export interface DesktopOptions {
  pair?: string;
  url?: string;
  name?: string;
  stateDir?: string;
  watch?: string[];
  denyApp?: string[];
  denyTitle?: string[];
  defaultDeny?: boolean;
  allowDir?: string[];
  /** True for all that are under the allowed folders. */
  allowCredentials?: string[] | true;
  allowShell?: boolean;
  allowBrowser?: boolean;
  allowDesktop?: boolean;
  allowVision?: boolean;
  allowEditor?: boolean;
  devtools?: string;
  browserPath?: string;
  showBrowser?: boolean;
  companion?: boolean;
  hotkey?: string;
}

export interface Finding {
  check: string;
  status: 'ok' | 'skipped' | 'warning' | 'problem';
  detail: string;
  /** What to do about a warning or a problem. */
  advice?: string;
  /** Set for a problem that should not exit with the usual code 1. */
  exitCode?: number;
}

export const CHECK_TIMEOUT_MS = 5000;

export const ok = (check: string, detail: string): Finding => ({ check, status: 'ok', detail });
export const skipped = (check: string, detail: string): Finding => ({ check, status: 'skipped', detail });
export const warning = (check: string, detail: string, advice: string): Finding => ({
  check,
  status: 'warning',
  detail,
  advice,
});
export const problem = (check: string, detail: string, advice: string, exitCode?: number): Finding => ({
  check,
  status: 'problem',
  detail,
  advice,
  exitCode,
});

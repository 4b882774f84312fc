export interface Finding {
  check: string;
  status: 'ok' | 'skipped' | 'warning' | 'problem';
  detail: string;
  /** What to do about a warning or a problem. */
  advice?: string;
  /** Of a problem that has one of its own. */
  exitCode?: number;
}

export const PATIENCE_MS = 5000;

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

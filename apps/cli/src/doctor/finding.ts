export interface Finding {
  /** Only a problem fails the command. */
  status: 'ok' | 'skipped' | 'warning' | 'problem';
  detail: string;
  /** What to do about a warning or a problem. */
  advice?: string;
  /** Set for a problem that should not exit with the usual code 1. */
  exitCode?: number;
}

/** Findings under the name of their check, such as `database`. They are printed in this order. */
export type FindingsByCheck = Record<string, Finding[]>;

export const CHECK_TIMEOUT_MS = 5000;

export const ok = (detail: string): Finding => ({ status: 'ok', detail });
export const skipped = (detail: string): Finding => ({ status: 'skipped', detail });
export const warning = (detail: string, advice: string): Finding => ({ status: 'warning', detail, advice });

export function problem(detail: string, advice: string, exitCode?: number): Finding {
  return { status: 'problem', detail, advice, exitCode };
}

export function hasProblem(findings: Finding[]): boolean {
  return findings.some(({ status }) => status === 'problem');
}

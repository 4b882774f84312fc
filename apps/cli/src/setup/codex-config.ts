import type { AgentConfigFile } from './config-file.js';

export const TERMINAL_SETTING = 'unified_exec_tty = false';
const SECTION = `# Codex runs no hook for what its model types into a terminal, so Hookline's rules would not see those commands.
[features]
${TERMINAL_SETTING}
`;

/** Either value counts: a user who has switched terminals on has made the choice. */
export function decidesOnTerminals(toml: string): boolean {
  return /^[^#\r\n]*\bunified_exec_tty["']?[ \t]*=/m.test(toml);
}

/** Keeps the model from starting a shell, and then typing commands into it that no hook sees. */
export const codexConfig: AgentConfigFile = {
  path: '.codex/config.toml',

  merge(before = '') {
    if (decidesOnTerminals(before)) return { text: before, warnings: [] };
    // TOML allows a table only once, and editing the user's would take a parser.
    if (/^[\uFEFF \t["']*features\b/m.test(before)) {
      return { text: before, warnings: [`needs ${TERMINAL_SETTING} among its features`] };
    }
    const lineEnd = before.includes('\r\n') ? '\r\n' : '\n';
    const gap = before.trim() ? (before.endsWith('\n') ? '\n' : '\n\n') : '';
    return { text: before + (gap + SECTION).replaceAll('\n', lineEnd), warnings: [] };
  },
};

import { scriptFile } from './script-file.js';

const ENTRY = new URL('../../../../libs/sdk/src/opencode-plugin.js', import.meta.url);

/** OpenCode loads every file in this folder, so its own settings need no change. */
export const opencodePlugin = scriptFile(
  '.opencode/plugins/hookline.js',
  ENTRY,
  "// Hookline's plugin for OpenCode.",
  'opencode',
);

import { readFileSync } from 'node:fs';
import { FileFault, type Target } from './target.js';

const SOURCE = new URL('../../../../libs/sdk/src/opencode-plugin.js', import.meta.url);
const MARK = "// Hookline's plugin for OpenCode.";

/** OpenCode loads every file in this folder, so its own settings need no change. */
export const opencodePlugin: Target = {
  title: 'OpenCode',
  path: '.opencode/plugins/hookline.js',
  merge(before, url) {
    if (before?.trim() && !before.includes(MARK)) {
      throw new FileFault('this file was not written by Hookline; rename it and run this again');
    }
    const plugin = readFileSync(SOURCE, 'utf8')
      .replace(/^\/\/# sourceMappingURL=.*$/m, '')
      .replace(/^const DEFAULT_URL = .*$/m, () => `const DEFAULT_URL = ${JSON.stringify(url)};`);
    // Git may have checked it out with other line ends.
    return { text: plugin.replace(/\r?\n/g, before?.includes('\r\n') ? '\r\n' : '\n'), warnings: [] };
  },
};

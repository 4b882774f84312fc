import { readFileSync } from 'node:fs';
import { FileFault, type Target } from './target.js';

const ENTRY = new URL('../../../../libs/sdk/src/opencode-plugin.js', import.meta.url);
const MARK = "// Hookline's plugin for OpenCode.";
const HEADER = `${MARK} \`hookline setup opencode\` writes this file, and replaces it when run again.
// The key is read from HOOKLINE_API_KEY. It needs no package, so that it runs wherever it is copied.
`;
const OWN_IMPORT = /^import \{[^}]*\} from '(\.[^']+)';\r?\n/gm;
const ADDRESS = /^const DEFAULT_URL = ["'](.*)["'];/m;

/** OpenCode loads every file in this folder, so its own settings need no change. */
export const opencodePlugin: Target = {
  title: 'OpenCode',
  path: '.opencode/plugins/hookline.js',
  merge(before, url) {
    if (before?.trim() && !isOurPlugin(before)) {
      throw new FileFault('this file was not written by Hookline; rename it and run this again');
    }
    const plugin =
      HEADER + joined(ENTRY, new Set()).replace(ADDRESS, () => `const DEFAULT_URL = ${JSON.stringify(url)};`);
    // Git may have checked it out with other line ends.
    return { text: plugin.replace(/\r?\n/g, before?.includes('\r\n') ? '\r\n' : '\n'), warnings: [] };
  },
};

export function isOurPlugin(text: string): boolean {
  return text.includes(MARK);
}

export function addressInPlugin(text: string): string | undefined {
  return ADDRESS.exec(text)?.[1];
}

/** A module's code after that of the modules which it imports, each once. Only the entry keeps its exports. */
function joined(module: URL, seen: Set<string>): string {
  if (seen.has(module.href)) return '';
  seen.add(module.href);
  const source = readFileSync(module, 'utf8');
  const imported = Array.from(source.matchAll(OWN_IMPORT), ([, path = '']) => joined(new URL(path, module), seen));
  const code = source.replace(OWN_IMPORT, '').replace(/^\/\/# sourceMappingURL=.*$/m, '');
  return imported.join('') + (module === ENTRY ? code : code.replace(/^export /gm, ''));
}

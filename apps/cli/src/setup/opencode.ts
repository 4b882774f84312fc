import { readFileSync } from 'node:fs';
import { type AgentConfigFile, ConfigFileError } from './config-file.js';

const ENTRY = new URL('../../../../libs/sdk/src/opencode-plugin.js', import.meta.url);
const PLUGIN_MARKER = "// Hookline's plugin for OpenCode.";
const HEADER = `${PLUGIN_MARKER} \`hookline setup opencode\` writes this file, and replaces it when run again.
// The key is read from HOOKLINE_API_KEY. It needs no package, so that it runs wherever it is copied.
`;
const RELATIVE_IMPORT = /^import \{[^}]*\} from '(\.[^']+)';\r?\n/gm;
const ADDRESS = /^const DEFAULT_URL = ["'](.*)["'];/m;

/** OpenCode loads every file in this folder, so its own settings need no change. */
export const opencodePlugin: AgentConfigFile = {
  path: '.opencode/plugins/hookline.js',
  merge(before, url) {
    if (before?.trim() && !isHooklinePlugin(before)) {
      throw new ConfigFileError('this file was not written by Hookline', { advice: 'rename it and run this again' });
    }
    const plugin =
      HEADER + bundleModules(ENTRY, new Set()).replace(ADDRESS, () => `const DEFAULT_URL = ${JSON.stringify(url)};`);
    // Git may have checked it out with other line ends.
    return { text: plugin.replace(/\r?\n/g, before?.includes('\r\n') ? '\r\n' : '\n'), warnings: [] };
  },
};

export function isHooklinePlugin(text: string): boolean {
  return text.includes(PLUGIN_MARKER);
}

export function addressInPlugin(text: string): string | undefined {
  return ADDRESS.exec(text)?.[1];
}

/** Concatenates a module and everything that it imports, dependencies first. Only the entry keeps its exports. */
function bundleModules(module: URL, seen: Set<string>): string {
  if (seen.has(module.href)) return '';
  seen.add(module.href);
  const source = readFileSync(module, 'utf8');
  const imported = Array.from(source.matchAll(RELATIVE_IMPORT), ([, path = '']) =>
    bundleModules(new URL(path, module), seen),
  );
  const code = source.replace(RELATIVE_IMPORT, '').replace(/^\/\/# sourceMappingURL=.*$/m, '');
  return imported.join('') + (module === ENTRY ? code : code.replace(/^export /gm, ''));
}

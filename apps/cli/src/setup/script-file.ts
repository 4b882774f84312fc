import { readFileSync } from 'node:fs';
import { type AgentConfigFile, ConfigFileError } from './config-file.js';

const RELATIVE_IMPORT = /^import \{[^}]*\} from '(\.[^']+)';\r?\n/gm;
const ADDRESS = /^const DEFAULT_URL = ["'](.*)["'];/m;

/** A script that setup copies into the project. It needs no package, so it runs wherever the project goes. */
export interface ScriptFile extends AgentConfigFile {
  isHooklines(text: string): boolean;
}

/** `marker` is the comment that the file starts with, and `entry` its compiled module. */
export function scriptFile(path: string, entry: URL, marker: string, target: string): ScriptFile {
  const header = `${marker} \`hookline setup ${target}\` writes this file, and replaces it when run again.
// The key is read from HOOKLINE_API_KEY. It needs no package, so that it runs wherever it is copied.
`;
  const isHooklines = (text: string): boolean => text.includes(marker);
  return {
    path,
    isHooklines,
    merge(before, url) {
      if (before?.trim() && !isHooklines(before)) {
        throw new ConfigFileError('this file was not written by Hookline', { advice: 'rename it and run this again' });
      }
      const code = bundleModules(entry, new Set()).replace(
        ADDRESS,
        () => `const DEFAULT_URL = ${JSON.stringify(url)};`,
      );
      // Git may have checked it out with other line ends.
      return { text: (header + code).replace(/\r?\n/g, before?.includes('\r\n') ? '\r\n' : '\n'), warnings: [] };
    },
  };
}

export function addressInScript(text: string): string | undefined {
  return ADDRESS.exec(text)?.[1];
}

/** Whether it is what this version of Hookline writes. */
export function isCurrentScript(script: ScriptFile, text: string): boolean {
  return script.isHooklines(text) && text.trim() === script.merge(text, addressInScript(text) ?? '').text.trim();
}

/** Concatenates a module and everything that it imports, dependencies first. Only the entry keeps its exports. */
function bundleModules(module: URL, seen: Set<string>): string {
  if (seen.has(module.href)) return '';
  const isEntry = seen.size === 0;
  seen.add(module.href);
  const source = readFileSync(module, 'utf8');
  const imported = Array.from(source.matchAll(RELATIVE_IMPORT), ([, path = '']) =>
    bundleModules(new URL(path, module), seen),
  );
  const code = source.replace(RELATIVE_IMPORT, '').replace(/^\/\/# sourceMappingURL=.*$/m, '');
  return imported.join('') + (isEntry ? code : code.replace(/^export /gm, ''));
}

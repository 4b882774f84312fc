import { isBuiltin } from 'node:module';
import ts from 'typescript';

const REQUIRED = /createRequire\(import\.meta\.url\)(?:\.resolve)?\('([^']+)'\)/g;
const THREAD = /new Worker\(\s*new URL\('([^']+)'/g;

/** The packages and `#libraries` that a compiled module names. */
export function importsOf(text) {
  const imported = ts.preProcessFile(text, true, true).importedFiles.map(({ fileName }) => fileName);
  return [...imported, ...Array.from(text.matchAll(REQUIRED), ([, name]) => name)]
    .filter((name) => !name.startsWith('.') && !isBuiltin(name))
    .map((name) => /^#.*|^(@[^/]+\/)?[^/]+/.exec(name)[0]);
}

/** The modules that a module starts as threads, relative to its folder. */
export const threadsOf = (text) => Array.from(text.matchAll(THREAD), ([, path]) => path);

#!/usr/bin/env node
// The `hookline` command. It runs program.ts from the bundle that scripts/lib/bundle.mjs makes, because finding and
// reading thousands of separate modules would take most of a start.
//
// Compiling the bundle is the next largest cost, so the first process to load a chunk saves V8's compiled code beside
// it, as Python does with .pyc files. Only someone who could change the bundle itself can write there. Node's own
// `enableCompileCache` does the same job, but Node 20 lacks it.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createRequire, Module } from 'node:module';
import { dirname, join } from 'node:path';
import { cachedDataVersionTag } from 'node:v8';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';
import type * as Program from './program.js';

const BUNDLE = join(import.meta.dirname, '../../../bundle');
const require = createRequire(import.meta.url);
const loadOtherFile = require.extensions['.js'];
const uncached: { script: Script; cacheFile: string; tag: number }[] = [];

function loadChunk(module: NodeJS.Module, filename: string): void {
  const source = readFileSync(filename);
  // The tag covers V8's version and flags, and the processor. Of the source, V8 itself compares only the length.
  const tag = cachedDataVersionTag();
  const cacheFile = `${filename}.${tag}-${crc32(source)}.cache`;
  const cachedData = readCache(cacheFile);
  const script = new Script(Module.wrap(source.toString()), { filename, cachedData });
  if (!cachedData || script.cachedDataRejected) uncached.push({ script, cacheFile, tag });
  script.runInThisContext()(module.exports, createRequire(filename), module, filename, BUNDLE);
}

function readCache(cacheFile: string): Buffer | undefined {
  try {
    return readFileSync(cacheFile);
  } catch {
    return undefined;
  }
}

function saveCaches(): void {
  // `start` changes V8's flags, and only what was loaded under the present ones could be used again.
  for (const { script, cacheFile } of uncached.filter(({ tag }) => tag === cachedDataVersionTag())) {
    const draft = `${cacheFile}.${process.pid}`;
    try {
      writeFileSync(draft, '', { flag: 'wx', mode: 0o644 });
      writeFileSync(draft, script.createCachedData(), { flush: true });
      renameSync(draft, cacheFile);
    } catch {
      // A read-only installation compiles at every start.
      return;
    }
  }
}

require.extensions['.cjs'] = (module, filename): void =>
  dirname(filename) === BUNDLE ? loadChunk(module, filename) : loadOtherFile(module, filename);
// At exit, since V8 compiles a function only when it is first called.
process.once('exit', saveCaches);

const { runProgram } = require(join(BUNDLE, 'program.cjs')) as typeof Program;
await runProgram();

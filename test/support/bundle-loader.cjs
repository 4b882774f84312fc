// Runs the bundle beside it. The first process to use a file leaves V8's compiled code for those that follow.
const { existsSync, readFileSync, renameSync, writeFileSync } = require('node:fs');
const { createRequire, wrap } = require('node:module');
const path = require('node:path');
const { cachedDataVersionTag } = require('node:v8');
const { Script } = require('node:vm');

const uncached = new Map();
const loadOther = require.extensions['.js'];

require.extensions['.cjs'] = (module, filename) => {
  if (path.dirname(filename) !== __dirname) return loadOther(module, filename);
  // The tag follows V8's flags, which `start` changes and other commands do not.
  const cache = `${filename}.${cachedDataVersionTag()}`;
  const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
  const script = new Script(wrap(readFileSync(filename, 'utf8')), { filename, cachedData });
  if (!cachedData) uncached.set(cache, script);
  return script.runInThisContext()(module.exports, createRequire(filename), module, filename, __dirname);
};

// At the end, since V8 compiles a function only when it is first called.
process.once('exit', () => {
  for (const [cache, script] of uncached) {
    if (!cache.endsWith(`.${cachedDataVersionTag()}`)) continue;
    writeFileSync(`${cache}.${process.pid}`, script.createCachedData());
    renameSync(`${cache}.${process.pid}`, cache);
  }
});

require('./main.cjs');

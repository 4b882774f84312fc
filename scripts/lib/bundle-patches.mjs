// What the bundle changes in the packages that it holds, so that a server starts sooner, pauses less and keeps less in
// memory. No patch changes a result, so the unbundled command behaves the same. One that no longer fits fails the build.
import { readFileSync } from 'node:fs';
import { inProject } from './project.mjs';

const QUERY_COMPILER = 'query-compiler.wasm';

/** Each is the end of a file's path, the text to find there, and what replaces it. */
const PATCHES = [
  // Prisma keeps thousands of objects with a few integer keys, each of which V8 stores as an array of some kilobytes.
  // One key that is too large for an array makes it use a small hash table.
  ['@prisma/client/runtime/client.js', /=\{\}(?=;for\(.{1,300}?\.push\(\{edges:)/g, '={[2**30]:undefined}'],
  // V8 puts a function that is assigned to a property straight into the old generation. This one would keep every
  // statement's values and rows alive through the quick collections, which makes those several times longer.
  [
    'pg/lib/client.js',
    /query\.callback = (\(err, res\) => (?:\{[^{}]*\}|\(.*\)))/g,
    'Object.assign(query, { callback: $1 })',
  ],
  // As base64 in a module, the compiler would stay in memory twice.
  [
    'database/generated/internal/class.js',
    /const \{ wasm \} = await import\(.*\s+return await decodeBase64AsWasm\(wasm\)/,
    `return new WebAssembly.Module(require('node:fs').readFileSync(__dirname + '/${QUERY_COMPILER}'))`,
  ],

  // These serve features that Hookline does not use: repeated jobs, reading MessagePack, Redis clients that BullMQ
  // makes itself, an OpenAPI document in YAML, and Nest's own validation, which would bring in every validator there is.
  ['bullmq/dist/esm/classes/job-scheduler.js', /import \{ CronExpressionParser \} from .*/, ''],
  ['bullmq/dist/esm/classes/redis-queue-backend.js', /from 'msgpackr'/, "from 'msgpackr/pack'"],
  ['bullmq/dist/esm/classes/redis-connection.js', /require\('ioredis'\)/, 'undefined'],
  ['@nestjs/swagger/dist/swagger-module.js', /import \* as jsyaml from .*/, ''],
  ['@nestjs/common/pipes/validation.pipe.js', /import\('class-validator'\)/, 'undefined'],
];

/** undici's index also loads its fetch, WebSocket, caches and mocks, and Node's own copy of them. `import()` gets it. */
const UNDICI_CORE = {
  id: inProject('undici-core.js'),
  code: `export { default as Agent } from 'undici/lib/dispatcher/agent.js';
    export { default as Client } from 'undici/lib/dispatcher/client.js';
    export { default as buildConnector } from 'undici/lib/core/connect.js';`,
};

/** A plugin for the bundler. */
export function patchPackages() {
  const unused = new Set(PATCHES);
  return {
    name: 'patch-packages',
    resolveId: {
      filter: { id: /^undici$/ },
      handler: (_id, _importer, { kind }) => (kind === 'import-statement' ? UNDICI_CORE.id : null),
    },
    load: { filter: { id: /undici-core\.js$/ }, handler: () => UNDICI_CORE.code },
    transform: {
      filter: { id: PATCHES.map(([path]) => new RegExp(`${path.replaceAll('/', '[\\\\/]')}$`)) },
      handler(code, file) {
        const patch = PATCHES.find(([path]) => file.replaceAll('\\', '/').endsWith(path));
        const patched = code.replace(patch[1], patch[2]);
        if (patched !== code) unused.delete(patch);
        return patched;
      },
    },
    generateBundle() {
      for (const [path] of unused) this.error(`The patch of ${path} no longer fits; see ${import.meta.filename}`);
      const module = inProject(
        'node_modules/@prisma/client/runtime/query_compiler_small_bg.postgresql.wasm-base64.mjs',
      );
      const [, base64] = readFileSync(module, 'utf8').split('"');
      this.emitFile({ type: 'asset', fileName: QUERY_COMPILER, source: Buffer.from(base64, 'base64') });
    },
  };
}

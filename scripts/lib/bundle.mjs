// Joins the compiled command and the packages that it imports into a few files in dist/bundle, which
// apps/cli/src/main.ts runs. Each `import()` begins a chunk of its own, so a command loads only what it uses.
// Worker threads are not bundled: they run the compiler's own output, which is shipped too.
//
// A bundled package that resolves another at run time does so from dist/bundle. That is why package.json names
// swagger-ui-dist, whose files @nestjs/swagger serves.
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { build } from 'rolldown';
import { patchPackages } from './bundle-patches.mjs';
import { inProject, root } from './project.mjs';

const BUNDLE = inProject('dist/bundle');

const EXTERNAL = [
  // These load native code, or other files of their own.
  /^(@napi-rs\/canvas|jsonc-parser|koffi|playwright-core)$/,
  // Our dependencies can use these, and work without them.
  /^(@fastify\/(multipart|view)|@valkey\/valkey-glide|bufferutil|class-transformer|pg-native|utf-8-validate)(\/|$)/,
  /^@nestjs\/(microservices|platform-express|websockets)(\/|$)/,
  // Fastify loads these for routes with schemas and for `inject`, and the server uses neither.
  /^(@fastify\/(ajv|fast-json-stringify)-compiler|light-my-request)$/,
];

/** Keeps each of our modules' `import.meta` pointing at its compiled file, from which it finds threads and pages. */
const keepImportMeta = {
  name: 'keep-import-meta',
  transform: {
    filter: { id: { include: /[\\/]dist[\\/](apps|libs)[\\/]/ }, code: 'import.meta' },
    handler(code, file) {
      const path = relative(BUNDLE, file).replaceAll(sep, '/');
      return code
        .replaceAll('import.meta.url', `require('node:url').pathToFileURL(__dirname + '/${path}').href`)
        .replaceAll('import.meta.dirname', `require('node:path').join(__dirname, '${path}', '..')`);
    },
  },
};

/** The bundler cannot escape a character in a raw template, but it can in a string that is put into one. */
const escapeRawTemplates = {
  name: 'escape-raw-templates',
  transform: {
    filter: { id: { include: /[\\/]dist[\\/](apps|libs)[\\/]/ }, code: 'String.raw' },
    handler: (code) =>
      code.replaceAll(
        /\P{ASCII}(?<=String\.raw ?`(?:[^`$\\]|\\.|\$(?!\{)|\$\{[^{}`]*\})*.)/gu,
        (each) => `\${'${each}'}`,
      ),
  },
};

/** Most licences ask that their text go with every copy of the code. */
const collectLicenses = {
  name: 'collect-licenses',
  generateBundle(_options, chunks) {
    const files = Object.values(chunks).flatMap((chunk) => chunk.moduleIds);
    const folders = files.flatMap((file) => /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(file)?.[0] ?? []);
    const notices = [...new Set(folders)].map(licenseNotice).sort((a, b) => (a < b ? -1 : 1));
    const source = ['The bundle in this folder holds code from these packages.', ...notices].join(
      `\n\n${'='.repeat(80)}\n`,
    );
    this.emitFile({ type: 'asset', fileName: 'LICENSES.txt', source: `${source}\n` });
  },
};

function licenseNotice(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice)/i.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), 'utf8').trim());
  const credit = author ? `, by ${author.name ?? author}` : '';
  return [`${name} ${version} (${license})${credit}`, ...texts].join('\n\n');
}

/** For stack traces. A library's chunk would be named after the folder of its index.js, which is always `src`. */
function chunkName({ name, moduleIds }) {
  return (name === 'src' && /dist[\\/]libs[\\/](\w+)/.exec(moduleIds.at(-1))?.[1]) || name;
}

export async function bundle() {
  await build({
    cwd: root,
    input: 'dist/apps/cli/src/program.js',
    platform: 'node',
    external: EXTERNAL,
    plugins: [patchPackages(), keepImportMeta, escapeRawTemplates, collectLicenses],
    // Unlike the CommonJS builds of these packages, these let the unused parts be left out.
    resolve: {
      alias: {
        bullmq: 'bullmq/dist/esm/index.js',
        'class-validator': 'class-validator/esm2015/index.js',
        'rxjs/operators': inProject('node_modules/rxjs/dist/esm/operators/index.js'),
        rxjs: inProject('node_modules/rxjs/dist/esm/index.js'),
      },
    },
    // Importing one name from the index of these then brings only the module that has it.
    treeshake: { moduleSideEffects: [{ test: /[\\/](dist[\\/]libs[\\/]contracts|bullmq)[\\/]/, sideEffects: false }] },
    checks: { ineffectiveChunkOptimization: false },
    onLog(level, log, report) {
      report(log.code === 'UNRESOLVED_IMPORT' ? 'error' : level, log);
    },
    output: {
      dir: BUNDLE,
      cleanDir: true,
      // Node 20 takes V8's compiled code only for scripts, and a script that is given it cannot use `import()`.
      format: 'cjs',
      dynamicImportInCjs: false,
      strict: true,
      // V8 keeps a chunk's text, and at two bytes a character if even one of them needs that.
      charset: 'ascii',
      entryFileNames: '[name].cjs',
      chunkFileNames: (chunk) => `${chunkName(chunk)}-[hash].cjs`,
      // For stack traces, and for the OpenAPI document, which names schemas after their classes.
      keepNames: true,
      comments: { legal: true, annotation: false, jsdoc: false },
    },
  });
}

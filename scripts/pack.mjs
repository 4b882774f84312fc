// Builds a part of the project into a package of its own, and prints the tarball's path.
// Usage: node scripts/pack.mjs <package> [folder]
import { copyFileSync, cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import ts from 'typescript';
import { importsOf, threadsOf } from './lib/imports.mjs';
import { inProject, root, run } from './lib/project.mjs';

/**
 * A package holds what its `entries` import or start as a thread, and the `built` folders. It must use exactly its `dependencies`.
 * `manifest` joins its package.json.
 */
const PACKAGES = {
  sdk: {
    entries: ['libs/sdk/src/index.ts'],
    readme: 'libs/sdk/README.md',
    dependencies: ['eventsource-parser', 'lossless-json', 'openapi-fetch'],
    manifest: {
      name: '@hookline/sdk',
      description: 'The client, tool guard and hook handler for Hookline',
      exports: { '.': { types: './dist/libs/sdk/src/index.d.ts', default: './dist/libs/sdk/src/index.js' } },
      types: './dist/libs/sdk/src/index.d.ts',
      sideEffects: false,
    },
  },
  desktop: {
    entries: ['apps/desktop-agent/src/main.ts'],
    built: ['dist/companion'],
    readme: 'apps/desktop-agent/README.md',
    dependencies: [
      '@exodus/bytes',
      'chokidar',
      'class-validator',
      'commander',
      'fast-png',
      'fastest-levenshtein',
      'ignore',
      'koffi',
      'p-limit',
      'playwright-core',
      're2js',
      'ws',
      'x11',
    ],
    manifest: {
      name: '@hookline/desktop',
      description: "Shares a computer's context with Hookline's agents, and lends them tools on it",
      bin: { 'hookline-desktop': 'dist/apps/desktop-agent/src/main.js' },
    },
  },
};

const [name = '', folder = '.'] = process.argv.slice(2);
if (!Object.hasOwn(PACKAGES, name)) stop(`Name the package to build: ${Object.keys(PACKAGES).join(', ')}`);
const { entries, built = [], readme, dependencies, manifest } = PACKAGES[name];
const project = JSON.parse(readFileSync(inProject('package.json'), 'utf8'));
const stage = mkdtempSync(join(tmpdir(), 'hookline-pack-'));
process.on('exit', () => rmSync(stage, { recursive: true, force: true }));

for (const path of built) {
  if (!existsSync(inProject(path))) stop(`${manifest.name} needs ${path}; run npm run build`);
  cpSync(inProject(path), join(stage, path), { recursive: true });
}

const imported = compile();
const strays = [...imported].filter((each) => !each.startsWith('#') && !dependencies.includes(each));
if (strays.length > 0) stop(`${manifest.name} imports ${strays.join(', ')}, which it may not depend on`);
const unused = dependencies.filter((each) => !imported.has(each));
if (unused.length > 0) stop(`${manifest.name} depends on ${unused.join(', ')}, which it does not import`);

const pick = (from, keys) => Object.fromEntries(Object.entries(from).filter(([key]) => keys.includes(key)));
const packageJson = {
  ...pick(project, ['name', 'version', 'license', 'type', 'engines']),
  imports: pick(project.imports, [...imported]),
  dependencies: pick(project.dependencies, dependencies),
  ...manifest,
};
writeFileSync(join(stage, 'package.json'), `${JSON.stringify(packageJson, null, 2)}\n`);
copyFileSync(inProject(readme), join(stage, 'README.md'));
copyFileSync(inProject('LICENSE'), join(stage, 'LICENSE'));

const tarball = `${manifest.name.replace('@', '').replace('/', '-')}-${project.version}.tgz`;
// On Windows npm is a batch file, which only a shell runs.
run('npm', ['pack', '--loglevel=error'], {
  cwd: stage,
  stdio: ['ignore', 'ignore', 2],
  shell: process.platform === 'win32',
});
mkdirSync(folder, { recursive: true });
copyFileSync(join(stage, tarball), join(folder, tarball));
console.log(resolve(folder, tarball));

/** Writes the code, with a library's declarations, and returns the packages and `#libraries` that they import. */
function compile() {
  const { config } = ts.readConfigFile(inProject('tsconfig.lint.json'), (path) => ts.sys.readFile(path));
  const { options } = ts.parseJsonConfigFileContent({ ...config, files: entries, include: [] }, ts.sys, root);
  const program = programWithThreads(
    entries.map((entry) => inProject(entry)),
    {
      ...options,
      outDir: join(stage, 'dist'),
      typeRoots: [inProject('node_modules/@types')],
      noEmit: false,
      declaration: 'types' in manifest,
      sourceMap: false,
      incremental: false,
      tsBuildInfoFile: undefined,
      noEmitOnError: true,
    },
  );
  const names = new Set();
  const { diagnostics } = program.emit(undefined, (path, text) => {
    ts.sys.writeFile(path, text);
    for (const each of importsOf(text)) names.add(each);
  });
  if (diagnostics.length > 0) stop(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));
  return names;
}

/** Nothing imports a thread's first module, so the compiler does not find it. */
function programWithThreads(roots, options, earlier) {
  const program = ts.createProgram(roots, options, undefined, earlier);
  const missing = program
    .getSourceFiles()
    .filter((file) => !file.isDeclarationFile)
    .flatMap(({ fileName, text }) => threadsOf(text).map((path) => join(dirname(fileName), path.replace(/js$/, 'ts'))))
    .filter((path) => !roots.includes(path));
  return missing.length > 0 ? programWithThreads([...roots, ...missing], options, program) : program;
}

function stop(reason) {
  console.error(reason);
  process.exit(1);
}

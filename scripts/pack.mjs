// Builds a part of the project into a package of its own, and prints the tarball's path.
// Usage: node scripts/pack.mjs <package> [folder]
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import ts from 'typescript';
import { inProject, root, run } from './lib/project.mjs';

/** A package holds what its `entries` import. It may depend on `dependencies` alone; `manifest` joins its package.json. */
const PACKAGES = {
  sdk: {
    entries: ['libs/sdk/src/index.ts'],
    readme: 'libs/sdk/README.md',
    dependencies: ['openapi-fetch'],
    manifest: {
      name: '@hookline/sdk',
      description: 'The client, tool guard and hook handler for Hookline',
      exports: { '.': { types: './dist/libs/sdk/src/index.d.ts', default: './dist/libs/sdk/src/index.js' } },
      types: './dist/libs/sdk/src/index.d.ts',
      sideEffects: false,
    },
  },
};

const [name = '', folder = '.'] = process.argv.slice(2);
if (!Object.hasOwn(PACKAGES, name)) stop(`Name the package to build: ${Object.keys(PACKAGES).join(', ')}`);
const { entries, readme, dependencies, manifest } = PACKAGES[name];
const project = JSON.parse(readFileSync(inProject('package.json'), 'utf8'));
const stage = mkdtempSync(join(tmpdir(), 'hookline-pack-'));
process.on('exit', () => rmSync(stage, { recursive: true, force: true }));

const imported = compile();
const strays = [...imported].filter((each) => !each.startsWith('#') && !dependencies.includes(each));
if (strays.length > 0) stop(`${manifest.name} imports ${strays.join(', ')}, which it may not depend on`);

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

/** Writes the code and its declarations, and returns the packages and `#libraries` that they import. */
function compile() {
  const { config } = ts.readConfigFile(inProject('tsconfig.lint.json'), (path) => ts.sys.readFile(path));
  const { options } = ts.parseJsonConfigFileContent({ ...config, files: entries, include: [] }, ts.sys, root);
  const program = ts.createProgram(
    entries.map((entry) => inProject(entry)),
    {
      ...options,
      outDir: join(stage, 'dist'),
      typeRoots: [inProject('node_modules/@types')],
      noEmit: false,
      declaration: true,
      sourceMap: false,
      incremental: false,
      tsBuildInfoFile: undefined,
      noEmitOnError: true,
    },
  );
  const names = new Set();
  const { diagnostics } = program.emit(undefined, (path, text) => {
    ts.sys.writeFile(path, text);
    for (const { fileName } of ts.preProcessFile(text, true, true).importedFiles)
      if (!fileName.startsWith('.') && !isBuiltin(fileName)) names.add(/^(@[^/]+\/)?[^/]+/.exec(fileName)[0]);
  });
  if (diagnostics.length > 0) stop(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));
  return names;
}

function stop(reason) {
  console.error(reason);
  process.exit(1);
}

import { copyFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build, type Plugin } from 'rolldown';
import { packageRoot } from '../../libs/platform/src/local/package-root.js';
import { BUILT_CLI } from './processes.js';
import { scratchFolder } from './scratch.js';

/** Packages that load native code or files of their own. */
const LEFT_OUT =
  /^(jsonc-parser|koffi|playwright-core|@napi-rs\/canvas|pg-native|bufferutil|utf-8-validate|msgpackr-extract)$/;

/** Each module goes on finding its threads, pages and other files beside the place where it was built. */
const keepPlaces: Plugin = {
  name: 'keep-places',
  transform: {
    filter: { id: { exclude: /rolldown\/runtime/ }, code: /import\.meta\.(url|dirname)|__dirname/ },
    handler: (code, file) =>
      code
        .replaceAll('import.meta.url', () => JSON.stringify(pathToFileURL(file).href))
        .replaceAll(/import\.meta\.dirname|(?<![\w'".]|(const|let|var) )__dirname\b/g, () =>
          JSON.stringify(dirname(file)),
        ),
  },
};

/** Only CommonJS can be given compiled code, and it has no top-level await. */
const asScript: Plugin = {
  name: 'as-script',
  transform: {
    filter: { id: /[\\/]cli[\\/]src[\\/]main\.js$/ },
    handler: (code) => code.replace(/^#!.*/, '').replace(/^await /m, 'void '),
  },
};

/**
 * Joins the built command and its packages into a few files, and returns the one to run. The tests start it hundreds of
 * times, and two thirds of a start go into finding, reading and compiling some 2,900 modules.
 */
export async function bundleCli(): Promise<string> {
  const folder = scratchFolder('bundle');
  await build({
    cwd: packageRoot(),
    input: { main: BUILT_CLI },
    platform: 'node',
    external: LEFT_OUT,
    plugins: [keepPlaces, asScript],
    // Unlike the CommonJS build, this one lets its unused validators be left out.
    resolve: { alias: { 'class-validator': 'class-validator/esm2015/index.js' } },
    // Nest asks for optional packages that are not installed.
    logLevel: 'silent',
    output: {
      dir: folder,
      format: 'cjs',
      dynamicImportInCjs: false,
      entryFileNames: '[name].cjs',
      chunkFileNames: '[name]-[hash].cjs',
      // The OpenAPI document names schemas after their classes.
      keepNames: true,
      comments: false,
    },
  });
  symlinkSync(join(packageRoot(), 'node_modules'), join(folder, 'node_modules'), 'junction');
  const loader = join(folder, 'hookline.cjs');
  copyFileSync(new URL('bundle-loader.cjs', import.meta.url), loader);
  return loader;
}

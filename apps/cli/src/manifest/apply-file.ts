import { type Json, stringify } from '#contracts';
import { Api, InvalidRequest } from '../api/api.js';
import type { ApiOptions } from '../api/api-command.js';
import { Failure } from '../api/failure.js';
import { Expectation, type Schema } from './expectation.js';
import { FileErrors, placed } from './file-errors.js';
import { planText, readPlan } from './plan.js';
import { type Manifest, readManifest } from './read-manifest.js';
import { readBytes } from './read-text.js';
import { Source } from './source.js';

export interface ApplyOptions extends ApiOptions {
  dryRun?: boolean;
  prune?: boolean;
  json?: boolean;
}

export async function applyFile(path: string, options: ApplyOptions): Promise<void> {
  try {
    await apply(new Source(path === '-' ? '<stdin>' : path, await readBytes(path)), options);
  } catch (error) {
    if (options.json && error instanceof Failure) {
      const errors =
        error instanceof FileErrors
          ? error.errors.map((each) => ({ file: error.file, ...each }))
          : [{ message: error.message }];
      process.stdout.write(`${stringify({ errors })}\n`);
    }
    throw error;
  }
}

async function apply(source: Source, options: ApplyOptions): Promise<void> {
  // What is wrong with the file itself is said even with no key and no server.
  readManifest(source, process.env, Expectation.ANYTHING);
  const api = new Api(options);
  const manifest = readManifest(source, process.env, await expectationOf(api));
  const plan = readPlan(await send(api, source.file, manifest, options), manifest);
  for (const { resource, name, path, warnings } of plan.items) {
    for (const warning of warnings) {
      const message = `warning: ${resource} ${JSON.stringify(name)}: ${warning}`;
      process.stderr.write(`${placed(source.file, { ...manifest.placeOf(path ?? ''), message })}\n`);
    }
  }
  process.stdout.write(options.json ? `${stringify(plan)}\n` : planText(plan));
}

async function expectationOf(api: Api): Promise<Expectation> {
  const schemas = (await api.call('GET', '/openapi.json')).get('components')?.get('schemas');
  return Expectation.ofManifest((schemas?.value ?? {}) as Record<string, Schema>);
}

async function send(api: Api, file: string, manifest: Manifest, options: ApplyOptions): Promise<Json> {
  const { dryRun = false, prune = false } = options;
  try {
    return await api.call('POST', '/v1/manifest', { query: { dryRun, prune }, body: manifest.body });
  } catch (error) {
    if (!(error instanceof InvalidRequest)) throw error;
    throw new FileErrors(
      file,
      error.errors.map((each) => ({ ...manifest.placeOf(each.path), ...each })),
    );
  }
}

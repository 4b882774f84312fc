import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { AuthMode } from '../../support/openviking-stand-in.js';
import { freePort } from '../../support/ports.js';
import { startProcess } from '../../support/processes.js';
import { removeScratch, scratchFolder } from '../../support/scratch.js';
import type { Need } from '../needs.js';
import { DIMENSIONS, startModels } from './models.js';

export const OPENVIKING: Need = {
  variable: 'OPENVIKING_SERVER',
  command: 'openviking-server',
  install: 'pip install openviking',
};

/** The real server on loopback, with its data in a scratch folder and both of its models in this process. */
export async function startRealOpenViking(program: string, mode: AuthMode) {
  const [models, port] = await Promise.all([startModels(), freePort()]);
  const [home, url, rootKey] = [scratchFolder('openviking'), `http://127.0.0.1:${port}`, randomUUID()];
  const provider = { provider: 'openai', api_base: `${models.url}/v1`, api_key: 'unused' };
  const config = {
    server: { host: '127.0.0.1', port, ...(mode !== 'dev' && { auth_mode: mode, root_api_key: rootKey }) },
    storage: { workspace: join(home, 'data') },
    // With no `embedding` it would download a model. Its tracing and usage reports are off unless configured.
    embedding: { dense: { ...provider, model: 'words', dimension: DIMENSIONS, input: 'text' } },
    vlm: { ...provider, model: 'rules' },
  };
  writeFileSync(join(home, 'ov.conf'), JSON.stringify(config));
  const server = startProcess(program, ['--config', join(home, 'ov.conf')], {
    cwd: home,
    env: {
      PATH: process.env.PATH,
      HOME: home,
      LITELLM_LOCAL_MODEL_COST_MAP: 'True',
      HF_HUB_OFFLINE: '1',
      HTTP_PROXY: models.url,
      HTTPS_PROXY: models.url,
      NO_PROXY: '127.0.0.1',
    },
  });
  let ended = false;
  void server.exited.then(() => (ended = true));
  while (
    !(await fetch(`${url}/ready`).then(
      ({ ok }) => ok,
      () => false,
    ))
  ) {
    if (ended) throw new Error(`OpenViking did not start:\n${server.output()}`);
    await sleep(200);
  }
  const { version } = (await (await fetch(`${url}/health`)).json()) as { version: string };
  console.log(`OpenViking ${version}, in ${mode} mode`);
  return {
    url,
    pid: server.pid,
    rootKey,
    models,
    async stop() {
      await server.kill();
      models.stop();
      removeScratch(home);
    },
  };
}

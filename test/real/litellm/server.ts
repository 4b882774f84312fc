import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { packageRoot } from '../../../libs/platform/src/local/package-root.js';
import { LITELLM_OFFLINE } from '../../support/litellm.js';
import type { ModelStandIn } from '../../support/model-stand-in.js';
import { freePort } from '../../support/ports.js';
import { startProcess } from '../../support/processes.js';
import { removeScratch, scratchFolder } from '../../support/scratch.js';
import type { Need } from '../needs.js';

export const LITELLM: Need = { variable: 'LITELLM_BIN', command: 'litellm', install: "pip install 'litellm[proxy]'" };

const MASTER_KEY = 'sk-0123456789abcdef0123456789abcdef';

/** The config that the manual gives, for a gateway at this address. */
export function manualsConfig(gatewayUrl: string) {
  const page = readFileSync(join(packageRoot(), 'docs/litellm.md'), 'utf8');
  return parse(/```yaml\n(.*?)```/s.exec(page)![1]!.replace('http://localhost:4665', gatewayUrl));
}

/** LiteLLM's proxy on loopback. Its models `gpt` and `claude` are the stand-in's two sides. */
export async function startLiteLlm(program: string, config: object, model: ModelStandIn, hooklineKey: string) {
  const [home, port] = [scratchFolder('litellm'), await freePort()];
  const deployment = (name: string, kind: 'openai' | 'anthropic') => ({
    model_name: name,
    litellm_params: {
      model: `${kind}/${model.model}`,
      api_base: model.connection(kind).baseUrl,
      api_key: model.apiKey,
    },
  });
  const model_list = [deployment('gpt', 'openai'), deployment('claude', 'anthropic')];
  const file = join(home, 'config.yaml');
  writeFileSync(file, JSON.stringify({ ...config, model_list, general_settings: { master_key: MASTER_KEY } }));
  const server = startProcess(program, ['--config', file, '--host', '127.0.0.1', '--port', String(port)], {
    cwd: home,
    env: {
      PATH: process.env.PATH,
      HOME: home,
      HOOKLINE_API_KEY: hooklineKey,
      LITELLM_MODE: 'PRODUCTION',
      ...LITELLM_OFFLINE,
    },
  });
  await server.printed(/Uvicorn running/);
  return {
    async post(path: string, body: object, headers: Record<string, string> = {}) {
      const response = await fetch(`http://127.0.0.1:${port}${path}`, {
        method: 'POST',
        headers: { authorization: `Bearer ${MASTER_KEY}`, 'content-type': 'application/json', ...headers },
        body: JSON.stringify(body),
      });
      return { status: response.status, text: await response.text() };
    },
    async stop() {
      await server.kill();
      removeScratch(home);
    },
  };
}

export type LiteLlm = Awaited<ReturnType<typeof startLiteLlm>>;

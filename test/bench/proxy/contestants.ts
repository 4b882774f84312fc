import { writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { LITELLM_OFFLINE } from '../../support/litellm.js';
import { freePort } from '../../support/ports.js';
import { query } from '../../support/postgres.js';
import { commandOf, randomName, requireOnlyLoopback } from '../compare/contestants/peer.js';
import { hooklineSettings, startProduct, startProgram, typeScriptCommand } from '../product.js';
import { callApi } from '../stage.js';
import { reachesZero } from '../waiting.js';
import { Profiler } from './profiler.js';
import { MODEL, PATTERN, SECRET } from './texts.js';
import { type Contestant, PLACES } from './trial.js';

/** `message.receive` and `message.send`, and a `message.generate` for each. */
const EVENTS_PER_REQUEST = 4;

/** By default, LiteLLM has at most 500 calls open to one host. */
const MANY_CONNECTIONS = { AIOHTTP_CONNECTOR_LIMIT: '10000', AIOHTTP_CONNECTOR_LIMIT_PER_HOST: '10000' };

const bearer = (key: string) => ({ authorization: `Bearer ${key}` });

export const direct: Contestant = {
  redacts: [],
  start: async ({ model }) => ({ url: model.url, headers: {} }),
};

export const relay: Contestant = {
  redacts: [],
  async start({ model, processes }) {
    const command = typeScriptCommand('test/bench/proxy/relay.ts');
    processes.push(await startProgram({ name: 'relay', command, env: { MODEL_URL: model.url } }));
    return { url: `${processes[0]!.url}/v1`, headers: {} };
  },
};

/** With `profileFolder`, the command must begin with Node's own file. */
export function hookline(command: string[], queue: 'redis' | 'postgres', profileFolder?: string): Contestant {
  return {
    redacts: [...PLACES],
    async start(trial) {
      const adminKey = randomName();
      const redis = queue === 'redis' ? await trial.addDurableRedis() : undefined;
      trial.servers.push(trial.postgres.pid, ...(redis ? [redis.pid] : []));
      const inspectorPort = await freePort();
      const flags = profileFolder ? [`--inspect=127.0.0.1:${inspectorPort}`] : [];
      const env = hooklineSettings(trial.databaseUrl, redis?.url, adminKey);
      trial.processes.push(await startProduct(undefined, env, command.toSpliced(1, 0, ...flags)));
      if (profileFolder) trial.profiler = await Profiler.attach(inspectorPort, profileFolder);

      const { url } = trial.processes[0]!;
      const { apiKey } = await callApi(adminKey, 'POST', `${url}/v1/tenants`, { name: 'bench', eventsPerSecond: 1e6 });
      const create = (what: string, body: object) => callApi(apiKey, 'POST', `${url}/v1/${what}`, body);
      await create('connections', { name: 'model', kind: 'openai', baseUrl: trial.model.url, apiKey: randomName() });
      const config = { redact: [{ pattern: PATTERN }] };
      await create('hooks', { name: 'pattern', kind: 'rule', events: ['message.*'], config });
      const key = await create('keys', { name: 'app', scopes: ['proxy'] });
      return { url: `${url}/v1/proxy/model`, headers: bearer(key.apiKey) };
    },
    async audit({ databaseUrl, client }) {
      const count = async (condition: string) =>
        (await query<{ n: number }>(databaseUrl, `SELECT count(*)::int n FROM hookline.events WHERE ${condition}`))[0]!
          .n;
      const expected = client.answered * EVENTS_PER_REQUEST;
      let stored = 0;
      await reachesZero(async () => Math.max(0, expected - (stored = await count("type LIKE 'message.%'"))));
      if (stored !== expected) throw new Error(`${stored} events were stored, not ${expected}`);
      if (await count(`position('${SECRET}'::bytea IN body) > 0`)) throw new Error('The secret was stored');
    },
  };
}

/** As its guide to production says for one machine, with no database, so that it stores nothing. */
export function litellm(line: string): Contestant {
  return {
    redacts: [...PLACES],
    async start(trial) {
      const [port, masterKey] = [await freePort(), `sk-${randomName()}`];
      const model = { model: `openai/${MODEL}`, api_base: trial.model.url, api_key: randomName() };
      const guardrail = {
        guardrail: 'litellm_content_filter',
        mode: ['pre_call', 'post_call'],
        default_on: true,
        patterns: [{ pattern_type: 'regex', name: 'number', pattern: PATTERN, action: 'MASK' }],
      };
      const config = {
        model_list: [{ model_name: MODEL, litellm_params: model }],
        guardrails: [{ guardrail_name: 'pattern', litellm_params: guardrail }],
        litellm_settings: { set_verbose: false, json_logs: true, request_timeout: 600 },
        general_settings: { master_key: masterKey },
      };
      // JSON is YAML too.
      const file = join(trial.folder(), 'config.yaml');
      writeFileSync(file, JSON.stringify(config));
      const args = ['--config', file, '--host', '127.0.0.1', '--port', `${port}`];
      const env = {
        ...LITELLM_OFFLINE,
        LITELLM_MODE: 'PRODUCTION',
        LITELLM_LOG: 'ERROR',
        // A worker that is slow to start would be killed and started again.
        TIMEOUT_WORKER_HEALTHCHECK: '60',
        NUM_WORKERS: `${availableParallelism()}`,
        ...MANY_CONNECTIONS,
      };
      const url = `http://127.0.0.1:${port}`;
      await commandOf('LiteLLM', line, trial).serve(args, env, `${url}/health/liveliness`);
      return { url: `${url}/v1`, headers: bearer(masterKey) };
    },
  };
}

/** Its guardrails read only a request's last message, and cannot change a stream. */
export function portkey(line: string): Contestant {
  requireOnlyLoopback('Portkey');
  return {
    redacts: ['a new message', 'an answer'],
    async start(trial) {
      const port = await freePort();
      const url = `http://127.0.0.1:${port}`;
      await commandOf('Portkey', line, trial).serve([`--port=${port}`, '--headless'], { NODE_ENV: 'production' }, url);
      const guardrails = [{ 'default.regexReplace': { rule: `/${PATTERN}/g`, redactText: '[redacted]' }, deny: false }];
      const config = {
        provider: 'openai',
        api_key: randomName(),
        custom_host: trial.model.url,
        input_guardrails: guardrails,
        output_guardrails: guardrails,
      };
      return { url: `${url}/v1`, headers: { 'x-portkey-config': JSON.stringify(config) } };
    },
  };
}

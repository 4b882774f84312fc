// Ollama answers a request that is longer than its window, from what is left of it. Only its log says so.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { useGateway } from '../support/gateway.js';
import { freePort } from '../support/ports.js';
import { startProcess, type TestProcess } from '../support/processes.js';
import { scratchFolder } from '../support/scratch.js';
import { describeWith } from './needs.js';

const WINDOW = 512;
const TOO_LONG = `Say hello. ${'The parcel has left the depot, and is on its way. '.repeat(100)}Say hello.`;
const needs = {
  program: { variable: 'OLLAMA_PROGRAM', command: 'ollama', install: 'conda install -c conda-forge ollama' },
  model: { variable: 'LLAMA_MODEL', install: 'a GGUF file of HuggingFaceTB/SmolLM2-360M-Instruct' },
};

describeWith('Ollama', needs, ({ program, model }) => {
  const gateway = useGateway();
  let server: TestProcess;
  let url: string;
  const truncations = () => server.output().split('truncating input').length - 1;

  beforeAll(async () => {
    const host = `127.0.0.1:${await freePort()}`;
    url = `http://${host}`;
    const env = { OLLAMA_HOST: host, OLLAMA_NO_CLOUD: '1', OLLAMA_DEBUG: '1', OLLAMA_CONTEXT_LENGTH: `${WINDOW}` };
    server = startProcess(program, ['serve'], { env: { ...env, HOME: scratchFolder('home') } });
    await server.printed(/Listening on/);
    console.log('Ollama', await (await fetch(`${url}/api/version`)).text());
    const weights = readFileSync(model);
    const digest = `sha256:${createHash('sha256').update(weights).digest('hex')}`;
    await fetch(`${url}/api/blobs/${digest}`, { method: 'POST', body: weights });
    const parameters = { temperature: 0, num_thread: 1, stop: ['<|im_end|>', '.', '!'] };
    const template = '{{range .Messages}}<|im_start|>{{.Role}}\n{{.Content}}<|im_end|>\n{{end}}<|im_start|>assistant\n';
    const body = JSON.stringify({
      model: 'small',
      files: { 'small.gguf': digest },
      template,
      parameters,
      stream: false,
    });
    expect(await (await fetch(`${url}/api/create`, { method: 'POST', body })).text()).toContain('success');
  });
  afterAll(() => server?.stop());

  async function setUp() {
    const tenant = await gateway.addTenant();
    const post = async (path: string, body: object) => (await tenant.request('POST', `/v1/${path}`, body)).body;
    await post('connections', { name: 'local', kind: 'openai', baseUrl: `${url}/v1` });
    await post('agents', { name: 'helper', connection: 'local', model: 'small', memory: false });
    async function run(input: string) {
      const { id } = await post('runs', { agent: 'helper', input });
      return (await tenant.request('GET', `/v1/runs/${id}?wait=280`)).body;
    }
    return { tenant, run };
  }

  const ANSWERED = { status: 'succeeded', error: null, response: expect.stringMatching(/\w/) };

  test('its window is learnt from the first answer, so that it never has to drop anything', async () => {
    const { run } = await setUp();
    const before = truncations();
    expect([await run('Say hello.'), await run(TOO_LONG)]).toMatchObject([ANSWERED, ANSWERED]);
    expect(truncations()).toBe(before);
  });

  test('an answer to a request that it cut is thrown away, and the next fits', async () => {
    const { tenant, run } = await setUp();
    const before = truncations();
    expect(await run(TOO_LONG)).toMatchObject(ANSWERED);
    const afterFirst = truncations();
    expect(afterFirst).toBeGreaterThan(before);
    expect(await run(TOO_LONG)).toMatchObject(ANSWERED);
    expect(truncations()).toBe(afterFirst);
    expect((await tenant.request('GET', '/v1/usage')).body.items).toMatchObject([{ calls: 3 }]);
  });
});

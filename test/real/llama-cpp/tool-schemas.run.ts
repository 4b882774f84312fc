import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Json } from '#contracts';
import { offeredSchema } from '../../../libs/agent/src/tools/schema/offered-schema.js';
import { simplifySchema } from '../../../libs/llm/src/tool-fallbacks.js';
import { ODD_SCHEMAS } from '../../support/odd-schemas.js';
import { describeWith } from '../needs.js';
import { CHAT_NEEDS, type Llama, startLlama } from './server.js';

describeWith("llama.cpp's grammars", CHAT_NEEDS, ({ program, model }) => {
  let llama: Llama;
  beforeAll(async () => {
    const template = fileURLToPath(new URL('tools.jinja', import.meta.url));
    llama = await startLlama(program, model, [
      '--ctx-size',
      '2048',
      '--parallel',
      '1',
      '--chat-template-file',
      template,
    ]);
    console.log('llama.cpp', (await llama.read('/props')).build_info);
  });
  afterAll(() => llama?.kill());

  /** Empty if the server takes it. */
  async function refusalOf(parameters: object) {
    const tools = [{ type: 'function', function: { name: 'odd', description: 'A tool.', parameters } }];
    const body = JSON.stringify({ messages: [{ role: 'user', content: 'Hi' }], tools, max_tokens: 1 });
    const response = await fetch(`${llama.url}/v1/chat/completions`, { method: 'POST', body });
    const text = await response.text();
    return response.ok ? '' : text;
  }

  test.each(ODD_SCHEMAS)('take what is offered for a schema with %s, in both forms', async (_, schema) => {
    console.log('As it was written:', (await refusalOf(schema)) || 'taken');
    const { inputSchema } = offeredSchema(Json.of(schema));
    expect([await refusalOf(inputSchema), await refusalOf(simplifySchema(inputSchema))]).toEqual(['', '']);
  });
});

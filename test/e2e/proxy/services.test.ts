// Services that speak the three formats with additions of their own.

import { describe, expect, test } from 'vitest';
import { asServerEvents } from '../../support/answer-streams.js';
import { useGateway } from '../../support/gateway.js';
import { CHAT, MESSAGES } from '../../support/proxy-formats.js';
import { CARD, startProxy, TOOLS, user } from '../../support/proxy.js';

const gateway = useGateway();

const toolCalls = [{ name: 'charge' }, { name: 'lookup' }];

describe.for([false, true])('streamed: %s', (stream) => {
  test.for(['gemini', 'deepseek', 'groq', 'ollama'] as const)(
    '%s takes back a turn whose thinking was redacted and whose first call was blocked',
    async (service) => {
      const script = [{ thinking: `Use ${CARD}.`, text: 'On it.', toolCalls, fragment: 5 }, 'Done.'];
      const proxy = await startProxy(gateway, { format: CHAT, stream, service }, script);
      await proxy.redactCards();
      await proxy.rule(['tool.pre_execute'], { verdict: 'block' }, { filter: 'data.toolName == "charge"' });
      const chat = proxy.chat({ tools: TOOLS });
      const { calls, items } = await chat.say('Pay.');
      expect(calls).toMatchObject([{ name: 'lookup' }]);
      expect(chat.received).not.toMatch(/111[ .]/);
      // Groq refuses the field that it sent.
      if (service === 'groq') delete items[0].reasoning;
      expect(await chat.giveResults('Found.')).toMatchObject({ text: 'Done.' });
    },
  );

  test.for([
    ['is left out once hooks changed it', `Use ${CARD}.`, ['reasoning.encrypted']],
    ['is kept otherwise', 'Use the card.', ['reasoning.text', 'reasoning.encrypted']],
  ] as [string, string, string[]][])("OpenRouter's signed thinking %s", async ([, thinking, types]) => {
    const variant = { format: CHAT, stream, service: 'openrouter' } as const;
    const proxy = await startProxy(gateway, variant, { thinking, toolCalls: toolCalls.slice(1), fragment: 5 });
    await proxy.redactCards();
    const { text, body } = await proxy.post(proxy.body([user('Pay.')], { tools: TOOLS }));
    expect(text).not.toMatch(/111[ .]/);
    const messages = stream
      ? Array.from(text.matchAll(/^data: (\{.*)$/gm), ([, data]) => JSON.parse(data!).choices[0]?.delta)
      : [body.choices[0].message];
    const reasoning_details = messages.flatMap((message) => message?.reasoning_details ?? []);

    const upstream = await proxy.replaceModel();
    await proxy.post(
      proxy.body([user('Pay.'), { role: 'assistant', content: 'Paid.', reasoning_details }, user('So?')]),
    );
    const sent: any[] = upstream.events()[0].messages[1].reasoning_details;
    expect([...new Set(sent.map(({ type }) => type))]).toEqual(types);
  });

  test("Anthropic's own search and its citations are redacted, and raise no tool event", async () => {
    const proxy = await startProxy(gateway, { format: MESSAGES, stream });
    await proxy.redactCards();
    const search = { type: 'server_tool_use', id: 'srvtoolu_1', name: 'web_search', input: { query: CARD } };
    const found = [{ type: 'web_search_result', title: CARD, url: 'https://shop.example', encrypted_content: 'abc' }];
    const result = { type: 'web_search_tool_result', tool_use_id: search.id, content: found };
    const citation = { type: 'web_search_result_location', cited_text: CARD, encrypted_index: 'def' };
    const texts = ['It is 4111 1111 ', '1111 1111.'];
    const message = { id: 'msg_1', type: 'message', role: 'assistant', usage: { input_tokens: 1, output_tokens: 1 } };
    const blocks: [object, ...object[]][] = [
      [
        { ...search, input: {} },
        ...['{"query":"4111 1111', ' 1111 1111"}'].map((partial_json) => ({ type: 'input_json_delta', partial_json })),
      ],
      [result],
      [MESSAGES.text(''), { type: 'text_delta', text: texts[0] }],
      [MESSAGES.text(''), { type: 'citations_delta', citation }, { type: 'text_delta', text: texts[1] }],
    ];
    const events = [
      { type: 'message_start', message: { ...message, content: [] } },
      ...blocks.flatMap(([content_block, ...deltas], index) => [
        { type: 'content_block_start', index, content_block },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ]),
      { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 1 } },
      { type: 'message_stop' },
    ];
    const content = [search, result, MESSAGES.text(texts[0]!), { ...MESSAGES.text(texts[1]!), citations: [citation] }];
    await proxy.replaceModel(() => ({
      headers: { 'content-type': stream ? 'text/event-stream' : 'application/json' },
      body: stream ? asServerEvents(events) : { ...message, content, stop_reason: 'end_turn' },
    }));

    const chat = proxy.chat();
    const { text, items } = await chat.say('Which card?');
    expect(text).toBe('It is [redacted].');
    expect(items[0].content).toMatchObject([
      { input: { query: '[redacted]' } },
      { content: [{ title: '[redacted]', encrypted_content: 'abc' }] },
      {},
      { citations: [{ cited_text: '[redacted]', encrypted_index: 'def' }] },
    ]);
    expect(chat.received).not.toContain('1111');
    expect(await proxy.events('type=tool.*')).toEqual([]);
  });
});

import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

export const MODEL = 'scripted-demo-model';
export const CLASSIFY = 'Classify this ticket';
const LABEL = '(Scripted demo model, not an AI.)';
const WORD_MS = 20;

type Block =
  | { type: 'text'; text: string }
  | { type: 'thinking'; thinking: string; signature: string }
  | { type: 'tool_use'; id: string; name: string; input: object }
  | { type: 'tool_result'; content: { text?: string }[]; is_error?: boolean };

/** The part of a request to Anthropic's Messages API that the script reads. */
export interface ModelRequest {
  stream?: boolean;
  messages: { role: string; content: Block[] }[];
  tools?: { name: string }[];
  output_config?: { format?: { schema: { required?: string[] } } };
}

/** The model calls the tool of the first entry whose pattern matches, if the request offers that tool. */
const INTENTS: [pattern: RegExp, tool: string, input: (text: string) => object][] = [
  [/refund/i, 'refund_order', (text) => ({ id: findOrderId(text) })],
  [
    /remember/i,
    'memory_save',
    (text) => ({ text: text.replace(/^.*?remember( that)?\W*/is, '').slice(0, 500) || text }),
  ],
  [/know about me|recall/i, 'memory_search', () => ({ query: 'prefers' })],
  [/order/i, 'find_order', (text) => ({ id: findOrderId(text) })],
];

const findOrderId = (text: string): number => Number(/\b\d{3,9}\b/.exec(text)?.[0] ?? 1042);
const textBlock = (text: string): Block => ({ type: 'text', text });

function scriptedReply({ messages, tools = [], output_config: output }: ModelRequest): Block[] {
  const last = messages.at(-1)?.content ?? [];
  const texts = last.flatMap((block) => (block.type === 'text' ? [block.text] : []));
  // Memories and context come in tags, beside what the user wrote.
  const text = texts.filter((each) => !each.startsWith('<')).join('\n');
  if (output?.format?.schema.required?.includes('steps')) {
    const steps = ['Look up the order', 'Tell the customer'].map((title) => ({ title, description: '' }));
    return [textBlock(JSON.stringify({ goal: `Answer the request ${LABEL}`, steps }))];
  }
  if (texts.some((each) => each.includes(CLASSIFY))) {
    const billing = /charged|invoice/.test(texts.join(''));
    return [textBlock(JSON.stringify({ topic: billing ? 'billing' : 'shipping', urgent: billing, by: MODEL }))];
  }
  const result = last.find((block) => block.type === 'tool_result');
  if (result) {
    const said = result.content
      .map((part) => part.text)
      .join(' ')
      .slice(0, 400);
    return [
      textBlock(`${result.is_error ? 'That did not go through' : 'Done. The tool answered'}: ${said}\n\n${LABEL}`),
    ];
  }
  const intent = INTENTS.find(([pattern, tool]) => pattern.test(text) && tools.some(({ name }) => name === tool));
  if (!intent) {
    return [
      textBlock(
        `I follow a short script. Try "Where is order 1042?", "Refund order 1042" or "Remember that I prefer email".\n\n${LABEL}`,
      ),
    ];
  }
  const [, name, input] = intent;
  return [
    { type: 'thinking', thinking: `The script answers this with ${name}.`, signature: MODEL },
    { type: 'tool_use', id: `toolu_${randomUUID()}`, name, input: input(text) },
  ];
}

/** Answers as the Messages API does, whole or streamed. Its token counts are a quarter of the characters. */
export async function answerAsModel(request: ModelRequest, response: ServerResponse): Promise<void> {
  const content = scriptedReply(request);
  const tokens = (value: unknown): number => Math.ceil(JSON.stringify(value).length / 4);
  const usage = { input_tokens: tokens(request), output_tokens: tokens(content) };
  const stop = { stop_reason: content.at(-1)?.type === 'tool_use' ? 'tool_use' : 'end_turn', stop_sequence: null };
  const head = { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', model: MODEL, usage };
  response.setHeader('content-type', request.stream ? 'text/event-stream' : 'application/json');
  if (!request.stream) return void response.end(JSON.stringify({ ...head, content, ...stop }));

  const emit = (type: string, fields: object = {}): unknown =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
  emit('message_start', { message: { ...head, content: [] } });
  for (const [index, block] of content.entries()) {
    const [start, deltas] = splitIntoDeltas(block);
    emit('content_block_start', { index, content_block: start });
    for (const delta of deltas) {
      emit('content_block_delta', { index, delta });
      await sleep(WORD_MS);
    }
    emit('content_block_stop', { index });
  }
  emit('message_delta', { delta: stop, usage });
  emit('message_stop');
  response.end();
}

function splitIntoDeltas(block: Block): [start: object, deltas: object[]] {
  const words = (text: string): string[] => text.split(/(?<= )/);
  switch (block.type) {
    case 'text':
      return [textBlock(''), words(block.text).map((text) => ({ type: 'text_delta', text }))];
    case 'thinking':
      return [
        { ...block, thinking: '' },
        words(block.thinking).map((thinking) => ({ type: 'thinking_delta', thinking })),
      ];
    case 'tool_use':
      return [{ ...block, input: {} }, [{ type: 'input_json_delta', partial_json: JSON.stringify(block.input) }]];
    default:
      return [block, []];
  }
}

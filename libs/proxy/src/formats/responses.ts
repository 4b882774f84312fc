// OpenAI's Responses.

import { asObject, Json } from '#contracts';
import { ANSWER_TYPES, type BlindSpot, type Format, OWN_MARK, type OwnAnswer, type RequestPart } from '../format.js';
import { stringAt } from '../json-path.js';
import { asText, callPart, contentPart } from '../parts.js';
import { openAiError } from './errors.js';
import { typedFrame } from './frames.js';
import { describeCall, messageItem, messageItemFrames, ResponsesReader } from './responses-reader.js';

function isFromClient(type: string): boolean {
  return type.endsWith('_output') || type === 'mcp_approval_response';
}

/** An item with neither a type nor a role refers to one that the provider has stored. */
function typeOf(item: Json): string {
  return stringAt(item, 'type') ?? (item.get('role') ? 'message' : 'item_reference');
}

function textsOf(kind: 'answer' | 'thinking', item: Json, field: string): RequestPart[] {
  const blocks = item.get(field)?.items();
  return (
    blocks?.flatMap((_, index) => contentPart(kind, item, [field, index, 'text'])) ?? contentPart(kind, item, [field])
  );
}

function partsOfMessage(item: Json): RequestPart[] {
  const role = stringAt(item, 'role');
  if (role === 'assistant') return textsOf('answer', item, 'content');
  return contentPart(role === 'system' || role === 'developer' ? 'system' : 'user', item, ['content'], 'input_text');
}

/** A shell's output is a list of what each command printed. Other text, such as why it is withheld, takes that form. */
function asShellOutput(value: Json): Json {
  const entries = (value.items() ?? [value]).map((entry) => {
    if (entry.get('outcome')) return entry;
    const stdout = stringAt(entry) ?? stringAt(entry, 'text') ?? entry.text;
    return { stdout, stderr: '', outcome: { type: 'exit', exit_code: 0 } };
  });
  return Json.of(entries);
}

function isOwn(item: Json | undefined): boolean {
  return stringAt(item, 'id')?.includes(OWN_MARK) ?? false;
}

function responseOf({ id, model }: OwnAnswer, status: string, output: object[]): object {
  const tokens = { input_tokens: 0, output_tokens: 0, total_tokens: 0 };
  const usage = {
    ...tokens,
    input_tokens_details: { cached_tokens: 0 },
    output_tokens_details: { reasoning_tokens: 0 },
  };
  const unused = { error: null, incomplete_details: null, parallel_tool_calls: true, tool_choice: 'auto', tools: [] };
  const created = Math.floor(Date.now() / 1000);
  return { id: `resp_${id}`, object: 'response', created_at: created, status, model, output, usage, ...unused };
}

export const responsesFormat: Format = {
  name: 'responses',
  connectionKind: 'openai',
  listField: 'input',

  partsOfHead: (head) => [
    ...contentPart('system', head, ['instructions'], 'input_text'),
    // As one text it is a whole message, and a list in its place would be read as a list of messages.
    ...contentPart('user', head, ['input']).map((part) => ({ ...part, restore: asText })),
  ],

  partsOf(item) {
    const type = typeOf(item);
    if (type === 'message') return partsOfMessage(item);
    if (type === 'reasoning') return [...textsOf('thinking', item, 'summary'), ...textsOf('thinking', item, 'content')];
    const callId = stringAt(item, 'call_id');
    if (isFromClient(type)) {
      const parts = contentPart('result', item, ['output'], 'input_text', { callId });
      return type === 'shell_call_output' ? parts.map((part) => ({ ...part, restore: asShellOutput })) : parts;
    }
    const call = describeCall(asObject(item.value));
    return call?.field ? callPart(item, [call.field], { callId, toolName: call.name }, call.takesText) : [];
  },

  isModelTurn(item) {
    const type = typeOf(item);
    return type === 'message' ? stringAt(item, 'role') === 'assistant' : !isFromClient(type);
  },

  /** The provider does not know Hookline's ids, and refuses reasoning without the item that it led to. */
  mendTurn(judged, _, next) {
    const type = typeOf(judged);
    const isReasoning = type === 'reasoning' || stringAt(judged, 'id')?.startsWith('rs_');
    if (isReasoning && isOwn(next)) return undefined;
    if (!isOwn(judged)) return judged;
    return type === 'message' ? judged.without('id') : undefined;
  },

  blindSpots(body) {
    const spots: BlindSpot[] = [];
    if (body.get('background')?.value) {
      spots.push({ field: 'background', why: 'the answer would be fetched later, past the hooks' });
    }
    if (body.get('top_logprobs')?.value || body.get('include')?.text.includes('logprobs')) {
      spots.push({ field: 'logprobs', eventTypes: ANSWER_TYPES, why: 'it spells out the answer token by token' });
    }
    if (
      body
        .get('tools')
        ?.items()
        ?.some((tool) => stringAt(tool, 'type') === 'mcp')
    ) {
      const why = 'the provider would call those tools itself; connect your app to them through the MCP proxy';
      spots.push({ field: 'a tool of the type mcp', eventTypes: ['tool.pre_execute', 'tool.post_execute'], why });
    }
    return spots;
  },

  reader: () => new ResponsesReader(),

  answer: (own) => responseOf(own, 'completed', [messageItem(own.id, own.text)]),

  streamedAnswer(own) {
    const events: [string, object][] = [
      ['response.created', { response: responseOf(own, 'in_progress', []) }],
      ...messageItemFrames(own.id, 0, own.text),
      ['response.completed', { response: this.answer(own) }],
    ];
    return events.map(([type, fields], index) => typedFrame(type, { sequence_number: index, ...fields }));
  },

  /** The documented event has its fields at the top. OpenAI's own clients raise an error only for a member `error`. */
  errorFrame(error) {
    const { code, message } = error;
    return typedFrame('error', { sequence_number: 0, code, message, param: null, ...openAiError(error) });
  },
};

// Anthropic's Messages.

import { Json } from '#contracts';
import { type Format, OWN_MARK, type OwnAnswer, type RequestPart } from '../format.js';
import { stringAt } from '../json-path.js';
import { callPart, contentPart, plainContent, restoreContent } from '../parts.js';
import { anthropicError } from './errors.js';
import { typedFrame } from './frames.js';
import { MessagesReader, textBlockFrames } from './messages-reader.js';

function blocksOf(message: Json): Json[] {
  return message.get('content')?.items() ?? [];
}

function isResult(block: Json): boolean {
  return stringAt(block, 'type') === 'tool_result';
}

/** A user's turn holds tool results first, and then perhaps what the person says. */
function partsOfUser(message: Json): RequestPart[] {
  const blocks = blocksOf(message);
  if (!blocks.some(isResult)) return contentPart('user', message, ['content']);
  const results = blocks.flatMap((block, index) => {
    if (!isResult(block)) return [];
    const facts = { callId: stringAt(block, 'tool_use_id'), isError: block.get('is_error')?.text === 'true' };
    return contentPart('result', message, ['content', index, 'content'], 'text', facts);
  });
  const said = Json.of(blocks.filter((block) => !isResult(block)));
  if (said.text === '[]') return results;
  const restore = (value: Json, current: Json | undefined): Json => {
    const changed = restoreContent(said, value, 'text').items() ?? [];
    return Json.of([...(current?.items() ?? []).filter(isResult), ...changed]);
  };
  return [...results, { kind: 'user', value: plainContent(said), path: ['content'], restore }];
}

function partsOfTurn(message: Json): RequestPart[] {
  if (message.get('content')?.kind !== 'array') return contentPart('answer', message, ['content']);
  return blocksOf(message).flatMap((block, index) => {
    const type = stringAt(block, 'type');
    if (type === 'text') return contentPart('answer', message, ['content', index, 'text']);
    if (type === 'thinking') return contentPart('thinking', message, ['content', index, 'thinking']);
    const facts = { callId: stringAt(block, 'id'), toolName: stringAt(block, 'name') };
    return type === 'tool_use' ? callPart(message, ['content', index, 'input'], facts) : [];
  });
}

/** The provider refuses thinking that no longer fits its signature, and empty text. */
function isSpoilt(block: Json, original: Json | undefined): boolean {
  const type = stringAt(block, 'type');
  if (type === 'text') return stringAt(block, 'text') === '';
  if (type !== 'thinking') return false;
  const signature = stringAt(block, 'signature') ?? '';
  return (
    signature.startsWith(OWN_MARK) ||
    (signature !== '' && stringAt(block, 'thinking') !== stringAt(original, 'thinking'))
  );
}

function messageOf({ id, model }: OwnAnswer, fields: object): object {
  const usage = { input_tokens: 0, output_tokens: 0 };
  return { id: `msg_${id}`, type: 'message', role: 'assistant', model, stop_sequence: null, usage, ...fields };
}

function stopReason({ isRefusal }: OwnAnswer): string {
  return isRefusal ? 'refusal' : 'end_turn';
}

export const messagesFormat: Format = {
  name: 'messages',
  connectionKind: 'anthropic',
  listField: 'messages',

  partsOfHead: (head) => contentPart('system', head, ['system']),

  partsOf(message) {
    const role = stringAt(message, 'role');
    if (role === 'system') return contentPart('system', message, ['content']);
    return role === 'assistant' ? partsOfTurn(message) : partsOfUser(message);
  },

  isModelTurn: (message) => stringAt(message, 'role') === 'assistant',

  mendTurn(judged, original) {
    const [blocks, originals] = [blocksOf(judged), blocksOf(original)];
    const spoilt = blocks.flatMap((block, index) => (isSpoilt(block, originals[index]) ? index : []));
    if (spoilt.length === 0) return judged;
    if (spoilt.length === blocks.length) return undefined;
    const content = judged.get('content') as Json;
    return judged.with('content', content.editItems(new Map(spoilt.map((index) => [index, undefined]))));
  },

  blindSpots(body) {
    if (!body.get('mcp_servers')?.items()?.length) return [];
    const why = 'the provider would call those tools itself; connect your app to them through the MCP proxy';
    return [{ field: 'mcp_servers', eventTypes: ['tool.pre_execute', 'tool.post_execute'], why }];
  },

  reader: () => new MessagesReader(),

  answer: (own) => messageOf(own, { content: [{ type: 'text', text: own.text }], stop_reason: stopReason(own) }),

  streamedAnswer: (own) => [
    typedFrame('message_start', { message: messageOf(own, { content: [], stop_reason: null }) }),
    ...textBlockFrames(0, own.text),
    typedFrame('message_delta', {
      delta: { stop_reason: stopReason(own), stop_sequence: null },
      usage: { output_tokens: 0 },
    }),
    typedFrame('message_stop'),
  ],

  errorFrame: (error) => typedFrame('error', anthropicError(error)),
};

// OpenAI's chat completions, with the fields that compatible servers have added.

import { Json, stringify } from '#contracts';
import { ANSWER_TYPES, type BlindSpot, type Format, OWN_MARK, type OwnAnswer, type RequestPart } from '../format.js';
import { stringAt, valueAt } from '../json-path.js';
import { callPart, contentPart } from '../parts.js';
import { ChatReader } from './chat-reader.js';
import { openAiError } from './errors.js';

function partsOfTurn(message: Json): RequestPart[] {
  const calls = (message.get('tool_calls')?.items() ?? []).flatMap((call, index) => {
    const [field, input] = call.get('custom') ? ['custom', 'input'] : ['function', 'arguments'];
    const facts = { callId: stringAt(call, 'id'), toolName: stringAt(call, field, 'name') };
    return callPart(message, ['tool_calls', index, field, input], facts, field === 'custom');
  });
  return [
    ...contentPart('thinking', message, ['reasoning_content']),
    ...(stringAt(message, 'reasoning') ? contentPart('thinking', message, ['reasoning']) : []),
    ...contentPart('answer', message, ['content']),
    ...calls,
    ...callPart(message, ['function_call', 'arguments'], { toolName: stringAt(message, 'function_call', 'name') }),
  ];
}

/** OpenRouter passes on the signature of Anthropic's thinking, which is refused once it no longer fits the text. */
function withoutSpoiltThinking(judged: Json, original: Json): Json {
  const list = judged.get('reasoning_details');
  const details = list?.items() ?? [];
  const signatures = details.flatMap((detail) => stringAt(detail, 'signature') || []);
  const isChanged = (detail: Json, at: number): boolean =>
    stringAt(detail, 'text') !== stringAt(original, 'reasoning_details', at, 'text');
  const isSpoilt = signatures.some((each) => each.startsWith(OWN_MARK)) || details.some(isChanged);
  if (!list || signatures.length === 0 || !isSpoilt) return judged;
  // A client may keep one text in the many pieces in which it was streamed.
  const texts = details.flatMap((detail, at) => (stringAt(detail, 'type') === 'reasoning.text' ? at : []));
  return judged.with('reasoning_details', list.editItems(new Map(texts.map((at) => [at, undefined]))));
}

/** OpenAI's client adds up an empty answer, as for a muted message, to a turn that OpenAI refuses. */
function lacksContent(message: Json): boolean {
  return ['content', 'tool_calls', 'function_call', 'audio', 'refusal'].every(
    (field) => (message.get(field)?.kind ?? 'null') === 'null',
  );
}

function envelope({ id, model }: OwnAnswer, object: string, choice: object): object {
  const choices = [{ index: 0, logprobs: null, finish_reason: null, ...choice }];
  return { id: `chatcmpl-${id}`, object, created: Math.floor(Date.now() / 1000), model, choices };
}

function finishReason({ isRefusal }: OwnAnswer): string {
  return isRefusal ? 'content_filter' : 'stop';
}

const NO_TOKENS = { prompt_tokens: 0, completion_tokens: 0, total_tokens: 0 };

export const chatFormat: Format = {
  name: 'chat',
  connectionKind: 'openai',
  listField: 'messages',

  partsOfHead: () => [],

  partsOf(message) {
    switch (stringAt(message, 'role')) {
      case 'assistant':
        return partsOfTurn(message);
      case 'system':
      case 'developer':
        return contentPart('system', message, ['content']);
      case 'tool':
      case 'function':
        return contentPart('result', message, ['content'], 'text', {
          callId: stringAt(message, 'tool_call_id'),
          toolName: stringAt(message, 'name'),
        });
      // Compatible servers take other roles too.
      default:
        return contentPart('user', message, ['content']);
    }
  },

  isModelTurn: (message) => stringAt(message, 'role') === 'assistant',

  mendTurn(judged, original) {
    const mended = withoutSpoiltThinking(judged, original);
    return lacksContent(mended) ? mended.with('content', Json.of('')) : mended;
  },

  blindSpots(body) {
    const spots: BlindSpot[] = [];
    if (body.get('logprobs')?.value || body.get('top_logprobs')?.value) {
      spots.push({ field: 'logprobs', eventTypes: ANSWER_TYPES, why: 'it spells out the answer token by token' });
    }
    if (valueAt(body, ['audio', 'voice'])) {
      spots.push({ field: 'audio', eventTypes: ANSWER_TYPES, why: 'hooks cannot read or change a spoken answer' });
    }
    return spots;
  },

  reader: () => new ChatReader(),

  answer(own) {
    const message = { role: 'assistant', content: own.text, refusal: null };
    return { ...envelope(own, 'chat.completion', { message, finish_reason: finishReason(own) }), usage: NO_TOKENS };
  },

  streamedAnswer(own) {
    const chunks = [
      { delta: { role: 'assistant', content: own.text } },
      { delta: {}, finish_reason: finishReason(own) },
    ];
    const frames = chunks.map((choice) => ({ data: stringify(envelope(own, 'chat.completion.chunk', choice)) }));
    return [...frames, { data: '[DONE]' }];
  },

  errorFrame: (error) => ({ data: stringify(openAiError(error)) }),
};

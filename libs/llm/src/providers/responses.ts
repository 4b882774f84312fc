import type { OpenAI } from 'openai';
import { asObject, asString, type JsonObject, objectsIn } from '#contracts';
import { argumentText, type DraftAnswer } from '../draft-answer.js';
import type { AssistantMessage, UserMessage } from '../messages.js';
import { midAnswerError } from '../model-error.js';
import { readPayloads, unreadableError } from '../payloads.js';
import type { FeatureCheck } from '../provider.js';
import type { ModelRequest, StopReason } from '../request.js';
import { imageUrl, resultText, splitResults, systemPrompt, validArguments } from './chat-request.js';
import { FEATURES } from './openai-features.js';

type Item = OpenAI.Responses.ResponseInputItem;

/** The API refuses less. */
const MIN_OUTPUT_TOKENS = 16;

/** The body for `/responses`. The provider stores nothing: it hands its reasoning over encrypted, and gets it back. */
export function responsesBody(
  request: ModelRequest,
  canUse: FeatureCheck,
): OpenAI.Responses.ResponseCreateParamsNonStreaming {
  const { model, tools = [], outputSchema, thinking } = request;
  const instructions = systemPrompt(request);
  return {
    model,
    store: false,
    include: ['reasoning.encrypted_content'],
    max_output_tokens: Math.max(request.maxTokens, MIN_OUTPUT_TOKENS),
    ...(instructions !== '' && { instructions }),
    input: request.messages.flatMap((each) => (each.role === 'user' ? fromUser(each) : fromAssistant(each, canUse))),
    ...(tools.length > 0 && {
      tools: tools.map(({ name, description, inputSchema }) => ({
        type: 'function',
        name,
        description,
        parameters: { ...inputSchema, type: 'object' },
        // Strict is the default here, and would make every optional argument required.
        strict: false,
      })),
    }),
    ...(thinking &&
      canUse(FEATURES.reasoningEffort) && {
        reasoning: { effort: thinking, ...(canUse(FEATURES.reasoningSummary) && { summary: 'auto' }) },
      }),
    ...(outputSchema &&
      canUse(FEATURES.jsonSchema) && {
        text: { format: { type: 'json_schema', name: 'answer', strict: true, schema: outputSchema } },
      }),
  };
}

function fromUser(message: UserMessage): Item[] {
  const { results, parts } = splitResults(message);
  const items = results.map((result): Item => ({
    type: 'function_call_output',
    call_id: result.callId,
    output: resultText(result),
  }));
  const content = parts.map((part): OpenAI.Responses.ResponseInputContent =>
    part.type === 'text'
      ? { type: 'input_text', text: part.text.toWellFormed() }
      : { type: 'input_image', image_url: imageUrl(part), detail: 'auto' },
  );
  return content.length > 0 ? [...items, { role: 'user', content }] : items;
}

/** Messages and calls go without their item ids, which would tie them to reasoning that may have to be left out. */
function fromAssistant({ content }: AssistantMessage, canUse: FeatureCheck): Item[] {
  const items: Item[] = [];
  let ofNextMessage = {};
  for (const part of content) {
    if (part.type === 'tool_call') {
      items.push({ type: 'function_call', call_id: part.id, name: part.name, arguments: validArguments(part) });
    } else if (part.type === 'text') {
      items.push({ ...ofNextMessage, role: 'assistant', content: part.text.toWellFormed() });
      ofNextMessage = {};
    } else if (part.type === 'provider_data' && part.api === 'responses') {
      if (part.fields.type !== 'reasoning') ofNextMessage = part.fields;
      else if (canUse(FEATURES.signedReasoning)) items.push(part.fields as unknown as Item);
    }
  }
  // The API refuses reasoning that led to nothing.
  while (items.at(-1)?.type === 'reasoning') items.pop();
  return items;
}

const ENDINGS = new Set<unknown>(['response.completed', 'response.done', 'response.incomplete', 'response.failed']);
const PARAGRAPH = '\n\n';

const INCOMPLETE = new Map<unknown, StopReason>([
  ['max_output_tokens', 'max_tokens'],
  ['max_tokens', 'max_tokens'],
  ['content_filter', 'refusal'],
]);

/** Reads an answer of `/responses`, streamed or whole. Deltas are only shown: the finished items are what counts. */
export async function readResponsesAnswer(response: Response, draft: DraftAnswer): Promise<void> {
  const finished: JsonObject[] = [];
  let isKnown = false;
  let ending: JsonObject | undefined;
  let text = '';
  let paragraph: string | undefined;
  await readPayloads(response, (event) => {
    const { type } = event;
    const delta = asString(event.delta);
    isKnown ||= asString(type).startsWith('response.');
    if (type === 'response.output_text.delta' || type === 'response.refusal.delta') {
      text += delta;
      draft.stream('text', delta);
    } else if (type === 'response.reasoning_summary_text.delta' || type === 'response.reasoning_text.delta') {
      const place = JSON.stringify([event.output_index, event.summary_index, event.content_index]);
      draft.stream('thinking', paragraph && paragraph !== place ? PARAGRAPH + delta : delta);
      paragraph = place;
    } else if (type === 'response.output_item.done') {
      finished.push(asObject(event.item));
      draft.hasStarted = true;
    } else if (ENDINGS.has(type))
      ending = { status: asString(type).slice('response.'.length), ...asObject(event.response) };
    else if (Array.isArray(event.output)) ending = event;
  });
  if (!ending && !isKnown) throw unreadableError(response);
  if (!ending) return;
  readUsage(asObject(ending.usage), draft);
  if (ending.status === 'failed') throw midAnswerError();
  const listed = objectsIn(ending.output);
  const items = listed.length > finished.length ? listed : finished.map((item, at) => ({ ...listed[at], ...item }));
  for (const item of items) readItem(item, draft);
  if (text && !items.some(({ type }) => type === 'message')) draft.content.push({ type: 'text', text });
  draft.hasStarted = true;
  draft.stopReason ??=
    ending.status === 'incomplete' ? (INCOMPLETE.get(asObject(ending.incomplete_details).reason) ?? 'unknown') : 'end';
}

function readItem(item: JsonObject, draft: DraftAnswer): void {
  const { content } = draft;
  if (item.type === 'function_call') {
    draft.addCall({ id: asString(item.call_id), name: asString(item.name), arguments: argumentText(item.arguments) });
  } else if (item.type === 'reasoning') {
    const { type, id, summary = [], encrypted_content } = item;
    const paragraphs = [...objectsIn(summary), ...objectsIn(item.content)]
      .map(({ text }) => asString(text))
      .filter(Boolean);
    const lead = content.some((part) => part.type === 'thinking') ? PARAGRAPH : '';
    if (paragraphs.length > 0) content.push({ type: 'thinking', text: lead + paragraphs.join(PARAGRAPH) });
    // With only its id, the server would look for an item that it has not stored.
    if (encrypted_content)
      content.push({ type: 'provider_data', api: 'responses', fields: { type, id, summary, encrypted_content } });
  } else if (item.type === 'message') {
    const parts = objectsIn(item.content);
    const text = asString(item.content) + parts.map((part) => asString(part.text ?? part.refusal)).join('');
    if (parts.some(({ type }) => type === 'refusal')) draft.stopReason = 'refusal';
    if (text === '') return;
    // `phase` tells the model's interim commentary from its final answer.
    if (item.phase) content.push({ type: 'provider_data', api: 'responses', fields: { phase: item.phase } });
    content.push({ type: 'text', text });
  }
}

function readUsage(usage: JsonObject, draft: DraftAnswer): void {
  const details = asObject(usage.input_tokens_details);
  draft.reportedUsage = {
    inputTokens: usage.input_tokens,
    outputTokens: usage.output_tokens,
    cacheReadTokens: details.cached_tokens,
    cacheWriteTokens: details.cache_write_tokens,
  };
}

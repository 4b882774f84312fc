import { asObject, asString, type JsonObject, objectsIn } from '#contracts';
import { argumentText, type DraftAnswer } from '../draft.js';
import { midAnswerError } from '../model-error.js';
import { readPayloads, unreadableError } from '../payloads.js';
import type { StopReason } from '../request.js';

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

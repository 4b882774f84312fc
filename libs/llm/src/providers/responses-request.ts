import type { OpenAI } from 'openai';
import type { AssistantMessage, UserMessage } from '../messages.js';
import type { Offer } from '../provider.js';
import type { ModelRequest } from '../request.js';
import { imageUrl, instructionsOf, resultText, soundArguments, splitResults } from './chat-request.js';
import { FEATURES } from './openai-features.js';

type Item = OpenAI.Responses.ResponseInputItem;

/** The API refuses less. */
const MIN_OUTPUT_TOKENS = 16;

/** The body for `/responses`. The provider stores nothing: it hands its reasoning over encrypted, and gets it back. */
export function responsesBody(request: ModelRequest, offer: Offer): OpenAI.Responses.ResponseCreateParamsNonStreaming {
  const { model, tools = [], outputSchema, thinking } = request;
  const instructions = instructionsOf(request);
  return {
    model,
    store: false,
    include: ['reasoning.encrypted_content'],
    max_output_tokens: Math.max(request.maxTokens, MIN_OUTPUT_TOKENS),
    ...(instructions !== '' && { instructions }),
    input: request.messages.flatMap((each) => (each.role === 'user' ? fromUser(each) : fromAssistant(each, offer))),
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
      offer(FEATURES.reasoningEffort) && {
        reasoning: { effort: thinking, ...(offer(FEATURES.reasoningSummary) && { summary: 'auto' }) },
      }),
    ...(outputSchema &&
      offer(FEATURES.jsonSchema) && {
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
function fromAssistant({ content }: AssistantMessage, offer: Offer): Item[] {
  const items: Item[] = [];
  let ofNextMessage = {};
  for (const part of content) {
    if (part.type === 'tool_call') {
      items.push({ type: 'function_call', call_id: part.id, name: part.name, arguments: soundArguments(part) });
    } else if (part.type === 'text') {
      items.push({ ...ofNextMessage, role: 'assistant', content: part.text.toWellFormed() });
      ofNextMessage = {};
    } else if (part.type === 'provider_data' && part.api === 'responses') {
      if (part.fields.type !== 'reasoning') ofNextMessage = part.fields;
      else if (offer(FEATURES.signedReasoning)) items.push(part.fields as unknown as Item);
    }
  }
  // The API refuses reasoning that led to nothing.
  while (items.at(-1)?.type === 'reasoning') items.pop();
  return items;
}

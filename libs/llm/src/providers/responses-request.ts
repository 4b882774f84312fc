import type { OpenAI } from 'openai';
import type { AssistantMessage, UserMessage } from '../messages.js';
import type { FeatureCheck } from '../provider.js';
import type { ModelRequest } from '../request.js';
import { imageUrl, systemPrompt, resultText, validArguments, splitResults } from './chat-request.js';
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

import { Problem } from '#contracts';
import {
  type Completion,
  dateNote,
  type JsonSchema,
  MODEL_CONNECTION_KINDS,
  ModelClient,
  ModelError,
  type ModelRequest,
  NO_USAGE,
  requestTokens,
  userText,
} from '#llm';
import type { Call, DeliveryCall } from '../../kind.js';
import type { TokenRefusal } from '../../token-budget.js';
import { connectionOf } from '../connection.js';
import { DEFAULT_MAX_TOKENS, type PromptConfig } from './prompt.config.js';
import { DATA_RULES, markedData, parseTemplate } from './template.js';

type PromptCall = Call<PromptConfig> & Partial<Pick<DeliveryCall<PromptConfig>, 'signal' | 'beforeSend'>>;

/** How the model must answer, when it may not just write. */
export interface Form {
  rules: string;
  schema: JsonSchema;
}

/** Puts a hook's prompt to its model, within the tenant's budget, and records what that used. */
export async function consult(call: PromptCall, form?: Form): Promise<Completion | ModelError | TokenRefusal> {
  const { hookId, config, services, signal, timeoutMs } = call;
  const deadline = performance.now() + timeoutMs;
  const connection = await connectionOf(config, services, MODEL_CONNECTION_KINDS).catch((error: unknown) => {
    if (error instanceof Problem) return new ModelError('not_found', error.message);
    throw error;
  });
  if (connection instanceof ModelError) return connection;
  const request = requestOf(call, form);
  const inputTokens = requestTokens(request);
  const grant = await services.tokens.request({ hookId, tokens: inputTokens + request.maxTokens, timeoutMs, signal });
  if ('refused' in grant) return grant;
  let result: Completion | ModelError | undefined;
  try {
    call.beforeSend?.();
    const options = { signal, timeoutMs: Math.max(1, Math.ceil(deadline - performance.now())) };
    result = await ModelClient.of(connection, services.egress.fetch).complete(request, options);
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    // The service charges for a call that we stopped waiting for.
    if (error.kind === 'timeout' || error.kind === 'cancelled')
      error.usage ??= { ...NO_USAGE, inputTokens, estimated: true };
    result = error;
  } finally {
    await grant.settle(result?.usage);
  }
  return result;
}

function requestOf({ config, envelope }: PromptCall, form?: Form): ModelRequest {
  const template = parseTemplate(config.prompt);
  const text = [DATA_RULES, template.instructions, ...(form ? [form.rules] : [])].join('\n\n');
  return {
    model: config.model,
    maxTokens: config.maxTokens ?? DEFAULT_MAX_TOKENS,
    system: [{ type: 'text', text, cache: true }, dateNote(new Date(envelope.event.timestamp))],
    messages: [userText(markedData(template, envelope))],
    outputSchema: form?.schema,
  };
}

/** Cut to whole characters. */
export function excerpt(text: string, maxBytes: number): Buffer {
  const bytes = Buffer.from(text);
  return bytes.length <= maxBytes
    ? bytes
    : Buffer.from(new TextDecoder().decode(bytes.subarray(0, maxBytes), { stream: true }));
}

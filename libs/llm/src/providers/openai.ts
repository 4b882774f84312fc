import { OPENAI_URL } from '#contracts';
import { type FeatureCheck, type Provider, sdkOptions } from '../provider.js';
import type { ModelRequest } from '../request.js';
import { readChatAnswer } from './chat-answer.js';
import { chatBody } from './chat-request.js';
import { FEATURES } from './openai-features.js';
import { readResponsesAnswer, responsesBody } from './responses.js';

export const openaiProvider: Provider = {
  kind: 'openai',
  // Servers cache every prefix unasked, and refuse a limit of zero.
  warmingTokens: 16,
  features: Object.values(FEATURES),

  async connect(connection, fetcher) {
    const { OpenAI: Sdk } = await import('openai');
    const options = sdkOptions(connection, fetcher);
    const client = new (class extends Sdk {
      constructor() {
        super({ ...options, adminAPIKey: null, organization: null, project: null, webhookSecret: null });
        // No option keeps the SDK from adding OPENAI_CUSTOM_HEADERS to these.
        this._options.defaultHeaders = options.defaultHeaders;
      }

      // The SDK drops a body that does not wrap its fault in `error`, as some compatible servers' do not.
      protected override makeStatusError(
        status: number,
        body: object | undefined,
        message: string | undefined,
        headers: Headers,
      ): InstanceType<typeof Sdk.APIError> {
        return super.makeStatusError(status, { error: body }, message, headers);
      }
    })();
    const isOpenAi = options.baseURL === OPENAI_URL;
    return {
      async send(request, { draft, signal, canUse }) {
        const stream = draft.onDelta !== undefined && canUse(FEATURES.stream);
        const needsResponses = !usesChatCompletions(request, isOpenAi, canUse);
        if (needsResponses && canUse(FEATURES.responses) && canUse(FEATURES.responsesServed)) {
          const body = { ...responsesBody(request, canUse), ...(stream && { stream }) };
          return readResponsesAnswer(await client.responses.create(body, { signal }).asResponse(), draft);
        }
        // OpenAI has retired the older name, and some compatible servers silently ignore the newer.
        const limit = !isOpenAi && canUse(FEATURES.maxTokens) ? 'max_tokens' : 'max_completion_tokens';
        const body = {
          ...chatBody(needsResponses ? { ...request, thinking: undefined } : request, canUse),
          [limit]: request.maxTokens,
          ...(needsResponses && canUse(FEATURES.noReasoning) && { reasoning_effort: 'none' as const }),
          ...(stream && { stream }),
          ...(stream && canUse(FEATURES.streamOptions) && { stream_options: { include_usage: true } }),
        };
        return readChatAnswer(await client.chat.completions.create(body, { signal }).asResponse(), draft);
      },
      // Unless told, the SDK asks for base64, which some compatible servers ignore and others refuse.
      embed: ({ model, texts }, signal) =>
        client.embeddings
          .create({ model, input: texts.map((text) => text.toWellFormed()), encoding_format: 'float' }, { signal })
          .asResponse(),
      speak: ({ model, voice, text, format, speed }, signal) =>
        client.audio.speech.create(
          { model, voice, input: text.toWellFormed(), response_format: format, speed },
          { signal },
        ),
      models: (signal) => client.models.list({ signal }).asResponse(),
    };
  },
};

/** Chat completions is what every compatible server has, so it is used unless the model needs `/responses`. */
function usesChatCompletions(
  { tools = [], thinking, messages }: ModelRequest,
  isOpenAi: boolean,
  canUse: FeatureCheck,
): boolean {
  if (tools.length === 0) return canUse(FEATURES.chat);
  const beganThere = messages.some(({ content }) =>
    content.some((part) => part.type === 'provider_data' && part.api === 'responses'),
  );
  return !beganThere && !(isOpenAi && thinking) && canUse(FEATURES.toolsInChat);
}

import { type Provider, type SdkOptions, sdkOptions } from '../provider.js';
import { readMessagesAnswer } from './anthropic-answer.js';
import { FEATURES } from './anthropic-features.js';
import { messagesBody } from './anthropic-request.js';
import { BINDING_BETA, bindThinking, withValidThinking } from './bound-thinking.js';

export const anthropicProvider: Provider = {
  kind: 'anthropic',
  warmingTokens: 0,
  features: Object.values(FEATURES),

  async connect(connection, fetcher) {
    const { Anthropic: Sdk } = await import('@anthropic-ai/sdk');
    const options = sdkOptions(connection, 'https://api.anthropic.com', fetcher);
    const client = new Sdk({ ...options, authToken: null, webhookKey: null, openTelemetry: false });
    // No option keeps the SDK from adding ANTHROPIC_CUSTOM_HEADERS to these.
    (client as unknown as { _options: SdkOptions })._options.defaultHeaders = options.defaultHeaders;
    const ownBetas = Object.entries(connection.headers).flatMap(([name, value]) =>
      name.toLowerCase() === 'anthropic-beta' ? value : [],
    );
    return {
      async send(given, { draft, signal, canUse }) {
        const checked = withValidThinking(given, canUse);
        const { request, dropsStale } = checked;
        const body = { ...messagesBody(request, dropsStale, canUse), ...(draft.onDelta && { stream: true }) };
        const headers = dropsStale ? { 'anthropic-beta': [...ownBetas, BINDING_BETA].join(',') } : undefined;
        await readMessagesAnswer(await client.messages.create(body, { signal, headers }).asResponse(), draft);
        bindThinking(draft.content, checked);
      },
      models: (signal) => client.models.list({ limit: 1000 }, { signal }).asResponse(),
    };
  },
};

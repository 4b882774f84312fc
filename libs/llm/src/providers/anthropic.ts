import { createHash, type Hash } from 'node:crypto';
import type { AssistantMessage, Message, Part, ThinkingPart } from '../messages.js';
import { type FeatureCheck, type Provider, type SdkOptions, sdkOptions } from '../provider.js';
import type { ModelRequest } from '../request.js';
import { readMessagesAnswer } from './anthropic-answer.js';
import { FEATURES, messagesBody } from './anthropic-request.js';

export const anthropicProvider: Provider = {
  kind: 'anthropic',
  warmingTokens: 0,
  features: Object.values(FEATURES),

  async connect(connection, fetcher) {
    const { Anthropic: Sdk } = await import('@anthropic-ai/sdk');
    const options = sdkOptions(connection, fetcher);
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

// Recent Claude models bind a thinking block to the instructions, tools and messages before it, and refuse it after
// any change to those: a cut, a dropped picture, an erased history, another tool. So each block keeps a digest of
// what it followed, and a block whose digest no longer fits is stale.

const BINDING_BETA = 'thinking-binding-controls-2026-08-01';

interface CheckedRequest {
  request: ModelRequest;
  dropsStale: boolean;
  /** The running hash of all of `request`, if checking its thinking needed one. */
  digest?: Hash;
}

/**
 * Stale blocks are best dropped by the server (`dropsStale`), which knows whether its model binds them. Without that
 * beta they are sent as they are, since some servers require them, and are left out after a rejection.
 */
function withValidThinking(request: ModelRequest, canUse: FeatureCheck): CheckedRequest {
  if (!request.messages.some(({ content }) => content.some(isOwnThinking))) return { request, dropsStale: false };
  const digest = hashRequest({ ...request, messages: [] });
  let dropsStale = false;
  const messages = request.messages.map((message) => {
    const prefix = message.content.some(isSigned) ? currentDigest(digest) : undefined;
    const content = message.content.filter((part) => {
      if (!isOwnThinking(part)) return true;
      if (!isSigned(part)) return part.type === 'thinking' && part.text !== '' && canUse(FEATURES.unsignedThinking);
      if (!canUse(FEATURES.thinkingSentBack)) return false;
      if (part.prefix === prefix) return true;
      if (!canUse(FEATURES.staleThinking)) return false;
      dropsStale ||= canUse(FEATURES.blockBinding) && canUse(FEATURES.blockBindingKnown);
      return true;
    });
    const kept = { ...message, content } as Message;
    addToHash(digest, kept);
    return kept;
  });
  return { request: { ...request, messages }, dropsStale, digest };
}

/** Notes on each block of an answer what it followed. */
function bindThinking(content: AssistantMessage['content'], { request, digest }: CheckedRequest): void {
  let prefix: string | undefined;
  for (const part of content)
    if (isOwnThinking(part)) part.prefix = prefix ??= currentDigest(digest ?? hashRequest(request));
}

function isOwnThinking(part: Part): part is ThinkingPart {
  return part.type === 'redacted_thinking' || (part.type === 'thinking' && part.signature !== undefined);
}

function isSigned(part: Part): boolean {
  return part.type === 'redacted_thinking' || (part.type === 'thinking' && Boolean(part.signature));
}

function hashRequest({ system, tools, messages }: ModelRequest): Hash {
  const digest = createHash('sha256');
  for (const part of [system, tools, ...messages]) addToHash(digest, part);
  return digest;
}

/** Cache marks move with every request, and are no part of what is bound. */
function addToHash(digest: Hash, value: unknown = null): void {
  digest.update(
    JSON.stringify(value, (key, inner: unknown) => (key === 'cache' && inner === true ? undefined : inner)),
  );
}

function currentDigest(digest: Hash): string {
  return digest.copy().digest('base64url');
}

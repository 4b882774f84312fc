// Recent Claude models bind a thinking block to the instructions, tools and messages before it, and refuse it after
// any change to those: a cut, a dropped picture, an erased history, another tool. So each block keeps a digest of
// what it followed, and a block whose digest no longer fits is stale.

import { createHash, type Hash } from 'node:crypto';
import type { AssistantMessage, Message, Part, ThinkingPart } from '../messages.js';
import type { FeatureCheck } from '../provider.js';
import type { ModelRequest } from '../request.js';
import { FEATURES } from './anthropic-features.js';

export const BINDING_BETA = 'thinking-binding-controls-2026-08-01';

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
export function withValidThinking(request: ModelRequest, canUse: FeatureCheck): CheckedRequest {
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
export function bindThinking(content: AssistantMessage['content'], { request, digest }: CheckedRequest): void {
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

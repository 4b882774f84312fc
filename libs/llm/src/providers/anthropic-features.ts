import type { RequestFeature } from '../provider.js';

const BAD_SIGNATURE =
  /signature|different conversation|thinking.{0,80}cannot be modified|invalid.{0,9}data.{0,9}redacted/i;

/** The features that Anthropic's models and compatible servers differ in, in the order in which they are dropped. */
export const FEATURES = {
  /** Thinking that a compatible server gave with an empty signature. Some want it back, and some refuse it. */
  unsignedThinking: { rejection: /signature|thinking.{0,40}(?:empty|must contain)/i },
  /** Thinking whose preceding messages have changed. Only some servers reject it. */
  staleThinking: { rejection: BAD_SIGNATURE },
  /** Any thinking at all: a signature is also invalid under another account's key. */
  thinkingSentBack: { rejection: BAD_SIGNATURE, once: true },
  /** Older models refuse to think in a turn whose earlier thinking was dropped. */
  thinkingMidTurn: { rejection: /must start with a thinking block|expected\W+thinking/i, once: true },
  format: { rejection: /output.(?:config|format)|structured output/i },
  cacheMarks: { rejection: /cache_control|prompt caching/i },
  /** The beta that drops stale thinking on the server. */
  blockBinding: { rejection: /block_binding|beta/i },
  /** The same beta, for servers whose error does not name the field that they reject. */
  blockBindingKnown: { kinds: ['invalid_request'], dispensable: true },
  thinking: {
    rejection: /adaptive|effort|thinking\.(?:type|display)|support thinking|output.config/i,
    scope: ({ thinking }) => thinking,
  },
} as const satisfies Record<string, RequestFeature>;

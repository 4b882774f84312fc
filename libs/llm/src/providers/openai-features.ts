import type { RequestFeature } from '../provider.js';

const FORMAT = /response.format|text\.format|json.(?:schema|object|mode)|structured output/i;
const WANTS_RESPONSES = /v1\/responses|\/responses\b|responses (?:api|endpoint)|not a chat model/i;
/** OpenAI may reject an endpoint with any of these. */
const REFUSED = ['invalid_request', 'not_found', 'server'] as const;

/** The features that OpenAI and compatible servers differ in, in the order in which they are dropped. */
export const FEATURES = {
  /** Else `max_completion_tokens`. */
  maxTokens: { rejection: /max_completion_tokens/ },
  /** Else `/responses`. GPT-5.6 refuses tools here even when no effort is named, since it reasons by default. */
  toolsInChat: {
    rejection: new RegExp(`${WANTS_RESPONSES.source}|tools? with reasoning|reasoning.effort.{0,20}['"\`]none`, 'i'),
    kinds: REFUSED,
  },
  /** Else `/responses`, for a model that is served only there. */
  chat: { rejection: WANTS_RESPONSES, kinds: REFUSED },
  jsonSchema: { rejection: FORMAT },
  jsonObject: { rejection: FORMAT },
  streamOptions: { rejection: /stream_options|include_usage/ },
  stream: { rejection: /verified to stream|stream(?:ing)?\W+(?:\w+ ){0,4}(?:not |un)supported|support stream/i },
  /** `reasoning_effort: "none"`, which older models do not know. */
  noReasoning: { rejection: /reasoning.effort/i },
  reasoningSummary: { rejection: /reasoning.summar/i },
  reasoningEffort: {
    rejection: /reasoning.effort|support (?:thinking|reasoning)|parameter\W+reasoning\W/i,
    scope: ({ thinking }) => thinking,
  },
  /** Else the field is put on every turn, as DeepSeek and Kimi want also of turns that had no thinking. */
  turnsWithoutReasoning: {
    rejection: /reasoning_content.{0,60}(?:must be|is missing|required)|missing.{0,9}reasoning_c/i,
  },
  /** Else they get the placeholder that Google documents for calls which Gemini did not make. */
  unsignedCalls: { rejection: /missing.{0,9}thought.?signature|thought.?signature.{0,20}(?:missing|required)/i },
  /** Signed or encrypted reasoning, which is void after a cut or under another key. */
  signedReasoning: {
    rejection: /signature|encrypted.content|different conversation|item.{0,80}(?:not found|reasoning)/i,
    kinds: REFUSED,
    once: true,
  },
  /** Some servers refuse the very field that they sent. */
  thinkingSentBack: { rejection: /reasoning(?!.effort|_details)/i },
  providerFields: { rejection: /reasoning_(?:details|opaque)|extra_content|thinking_blocks|provider_specific/i },
  /** Else the instructions open the first message, as Gemma needs. */
  systemRole: {
    rejection: /system\W+(?:\w+ ){0,3}(?:not |un)supported|support\W+system|developer instruction is not enabled/i,
  },
  /** Else an empty string. */
  nullContent: { rejection: /content.{0,60}(?:null|none|string|required|missing)|missing.{0,20}content/i },
  /** Else an assistant message is put between the two, as Mistral needs. */
  userAfterTool: { rejection: /role\W+user\W+after role\W+tool|roles must alternate/i },
  /** Else back to chat completions, with reasoning off: a proxy may have no `/responses`, and says so in any way. */
  responses: { kinds: ['not_found', 'invalid_request', 'auth', 'bad_response'] },
  /** The same, for a proxy that says it with a 5xx. */
  responsesServed: { rejection: /not (?:implemented|supported)|unsupported/i, kinds: ['server'] },
} as const satisfies Record<string, RequestFeature>;

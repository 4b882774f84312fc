import type { Json } from '#contracts';

/** Ids, names from a fixed list, and ciphertext. A pattern that matches in one by chance would break the protocol. */
const OPAQUE = new Set(
  `id type object role model status call_id item_id tool_call_id tool_use_id previous_response_id conversation container
   file_id signature thought_signature encrypted_content encrypted_index system_fingerprint service_tier finish_reason
   stop_reason obfuscation`.split(/\s+/),
);

/** The names of the protocol's counts, times and settings. */
const COUNT = /(?:^|_)(?:tokens|index|number|created|at|seed|temperature|penalty|ms|second|[kpn])$/;

/** The members whose own members are the protocol's. In any other, such as a tool's input, an `id` is the user's text. */
const STRUCTURE = new Set(
  `choices message delta content content_block citations citation tool_calls extra_content google reasoning_details
   response output item part thinking reasoning conversation container usage prompt_tokens_details
   completion_tokens_details input_tokens_details output_tokens_details cache_creation timings`.split(/\s+/),
);

/** Puts back the protocol's own strings and numbers, wherever redaction changed them. */
export function keepProtocolFields(redacted: Json, original: Json): Json {
  if (redacted.text === original.text || redacted.kind !== original.kind) return redacted;
  const originals = original.items();
  if (originals) {
    const items = redacted.items() ?? [];
    return redacted.editItems(new Map(items.map((item, at) => [at, keepProtocolFields(item, originals[at] ?? item)])));
  }
  const kept = new Map<string, Json>();
  const isCiphertext = /^"(?:redacted_thinking|reasoning\.encrypted)"$/.test(original.get('type')?.text ?? '');
  for (const [name, value] of original.members() ?? []) {
    const changed = redacted.get(name);
    if (!changed || changed.text === value.text) continue;
    const isOpaque = value.kind === 'string' && (OPAQUE.has(name) || (isCiphertext && name === 'data'));
    if (isOpaque || (value.kind === 'number' && COUNT.test(name))) kept.set(name, value);
    else if (STRUCTURE.has(name)) kept.set(name, keepProtocolFields(changed, value));
  }
  return kept.size === 0 ? redacted : redacted.edit(kept);
}

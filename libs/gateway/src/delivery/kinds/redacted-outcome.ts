import { type Envelope, Json, type Limits } from '#contracts';
import type { Outcome } from '#hooks';
import type { RedactionService, TenantConfig } from '../../tenancy/index.js';

/**
 * What an attempt brought back goes into the attempt log, the hook's health, a sync hook's trace and the notice of a
 * failure. It is redacted here, before any of them has it. An event that the hook raises passes the chain itself.
 */
export async function redactedOutcome(
  outcome: Outcome,
  envelope: Envelope,
  { config, redaction, limits }: { config: TenantConfig; redaction: RedactionService; limits: Limits },
): Promise<Outcome> {
  const redact = (value: Json): Promise<Json> => redaction.value(config, envelope.event, value, 'record');
  const redacted = { ...outcome };
  if (redacted.result !== 'delivered') redacted.error = (await redact(Json.of(redacted.error))).value as string;
  if (!outcome.response?.length) return redacted;
  const text = outcome.response.toString();
  const json = jsonIn(text, limits);
  const given = json ?? Json.of(text);
  const left = await redact(given);
  // Otherwise the bytes stay as they came, even those that are not text.
  if (left.text !== given.text) redacted.response = Buffer.from(json ? left.text : (left.value as string));
  return redacted;
}

/** As JSON, a response has labelled members and lists of parts, and still parses afterwards. */
function jsonIn(text: string, { jsonDepth }: Limits): Json | undefined {
  try {
    return /^\s*[[{]/.test(text) ? Json.parse(text, jsonDepth) : undefined;
  } catch {
    return undefined;
  }
}

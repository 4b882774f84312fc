import type { Readable } from 'node:stream';
import { messageOf } from '#contracts';
import { EXIT, Refusal } from '../refusal.js';

const TIMEOUT_MS = 30_000;
const MAX_ANSWER_BYTES = 64 * 1024;

/** Trades a pairing code for a key. */
export async function pair(url: string, code: string, name: string): Promise<string> {
  // oxlint-disable-next-line no-restricted-globals -- the user's own machine calls the address that they gave
  const response = await fetch(`${url}/v1/devices/pair`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ code, name }),
    redirect: 'manual',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((error: Error) => {
    const advice = 'start Hookline, or give its address with --url';
    throw new Refusal(`no answer from ${url} (${causeOf(error)}); ${advice}`, EXIT.unavailable);
  });
  const { apiKey, detail } = await readAnswer(response.body);
  if (response.ok && typeof apiKey === 'string' && /^[!-~]{8,}$/.test(apiKey)) return apiKey;
  if (typeof detail === 'string') {
    throw new Refusal(`pairing failed: ${detail}`, response.status >= 429 ? EXIT.unavailable : EXIT.access);
  }
  throw new Refusal(`${url} answered ${response.status}, not as Hookline does; check the address`, EXIT.unavailable);
}

/** The fields of a small JSON answer; none if it is anything else. */
export async function readAnswer(body: Readable | ReadableStream | null): Promise<Record<string, unknown>> {
  let bytes = Buffer.alloc(0);
  try {
    for await (const chunk of body ?? []) {
      bytes = Buffer.concat([bytes, chunk as Uint8Array]);
      if (bytes.length > MAX_ANSWER_BYTES) return {};
    }
    return { ...(JSON.parse(bytes.toString()) as object) };
  } catch {
    return {};
  }
}

export function causeOf(error: Error): string {
  const cause = (error.cause ?? error) as NodeJS.ErrnoException;
  return typeof cause.code === 'string' ? cause.code : messageOf(cause);
}

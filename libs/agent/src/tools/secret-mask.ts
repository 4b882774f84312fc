import type { EchoMask } from '#egress';
import { endpointOf } from '#hooks';

/** A shorter header value may be an ordinary word, such as an account's name, which a result must keep. */
const MIN_KEY_LENGTH = 20;
const MAX_DETAIL_LENGTH = 2000;

/** Keeps a server's echo of its own credentials from the model and from the stored events. */
export class SecretMask {
  readonly #all: EchoMask;
  readonly #keys: EchoMask;

  constructor(url: string, headers: Readonly<Record<string, string>>) {
    const keys = Object.entries(headers).filter(
      ([name, value]) => value.length >= MIN_KEY_LENGTH || /auth|key|token|secret|cookie/i.test(name),
    );
    this.#all = endpointOf({ url, headers }).mask;
    this.#keys = endpointOf({ url, headers: Object.fromEntries(keys) }).mask;
  }

  result(text: string, truncated = false): string {
    return this.#keys.apply(Buffer.from(text), truncated).toString();
  }

  /** Also cuts it short. */
  failure(text: string): string {
    const start = Buffer.from(text.trim().slice(0, MAX_DETAIL_LENGTH));
    return this.#all.apply(start, text.length > MAX_DETAIL_LENGTH).toString();
  }
}

import { EchoMask, secretsInUrl } from '#egress';
import { getRequestTemplate } from '#hooks';

/** A shorter header value may be an ordinary word, such as an account's name, which a result must keep. */
const MIN_KEY_LENGTH = 20;
/** Likewise, a short part of the URL counts as a key only if it has this form, which `/v1/orders` has not. */
const TOKEN = /[a-z\d]{12}/i;
const MAX_DETAIL_LENGTH = 2000;

/** Masks credentials that a server echoes back, so that they reach neither the model nor the stored events. */
export class SecretMask {
  readonly #all: EchoMask;
  readonly #keys: EchoMask;

  constructor(url: string, headers: Readonly<Record<string, string>>) {
    const keys = Object.entries(headers).filter(
      ([name, value]) => value.length >= MIN_KEY_LENGTH || /auth|key|token|secret|cookie/i.test(name),
    );
    this.#all = getRequestTemplate({ url, headers }).mask;
    const { credentials } = getRequestTemplate({ url, headers: Object.fromEntries(keys) });
    const inUrl = secretsInUrl(url).filter((secret) => secret.length >= MIN_KEY_LENGTH || TOKEN.test(secret));
    this.#keys = new EchoMask([...credentials, ...inUrl]);
  }

  result(text: string, truncated = false): string {
    return this.#keys.apply(Buffer.from(text), truncated).toString();
  }

  /** Masks every header value, not only keys, and truncates the text. */
  failure(text: string): string {
    const start = Buffer.from(text.trim().slice(0, MAX_DETAIL_LENGTH));
    return this.#all.apply(start, text.length > MAX_DETAIL_LENGTH).toString();
  }
}

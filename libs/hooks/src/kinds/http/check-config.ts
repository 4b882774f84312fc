import { invalidField } from '#contracts';
import { credentialsOf, type Egress, parseTarget } from '#egress';
import { HIDDEN } from '../../kind.js';
import { decodeSecret } from '../../signing.js';
import type { HttpConfig } from './http.config.js';

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]{1,256}$/;
const HEADER_VALUE = /^[\t\x20-\x7e\x80-\xff]*$/;
const RESERVED_HEADERS = new Set([
  'connection',
  'content-encoding',
  'content-length',
  'expect',
  'host',
  'keep-alive',
  'proxy-connection',
  'te',
  'trailer',
  'transfer-encoding',
  'upgrade',
]);

/** Throws a Problem that names the field at fault and repeats no secret. */
export function checkConfig({ url, headers, secret }: HttpConfig, egress: Egress): void {
  const urlFault = egress.checkUrl(url);
  if (urlFault) throw invalidField('config.url', `config.url cannot be used: ${urlFault}`);
  if (credentialsOf(url)?.includes(HIDDEN)) {
    refuse('config.url', `has ${HIDDEN} for credentials, but none are stored for this address; give them again`);
  }
  checkHeaders(headers ?? {}, parseTarget(url).authorization !== undefined);
  if (secret !== undefined && !decodeSecret(secret)) {
    refuse('config.secret', 'must be whsec_ and the padded base64 of 24 to 64 bytes; leave it out to have one made');
  }
}

function checkHeaders(headers: Record<string, string>, urlHasCredentials: boolean): void {
  const seen = new Set<string>();
  for (const [name, value] of Object.entries(headers)) {
    const path = `config.headers.${name.slice(0, 256)}`;
    const lowerName = name.toLowerCase();
    if (!HEADER_NAME.test(name)) refuse(path, 'is not a valid header name; use up to 256 letters, digits and hyphens');
    if (RESERVED_HEADERS.has(lowerName) || lowerName.startsWith('webhook-')) {
      refuse(path, 'is reserved for Hookline to set; remove it');
    }
    if (seen.has(lowerName)) refuse(path, 'is given twice; header names ignore case, so keep one');
    if (lowerName === 'authorization' && urlHasCredentials) {
      refuse(path, 'conflicts with the user:password@ in config.url; keep one of them');
    }
    if (!HEADER_VALUE.test(value)) {
      refuse(path, 'has a line break, a control character or a character outside Latin-1; remove or encode it');
    }
    if (value.trim() === HIDDEN) refuse(path, `is ${HIDDEN}, but no value is stored for it; give the real value`);
    seen.add(lowerName);
  }
}

function refuse(path: string, fault: string): never {
  throw invalidField(path, `${path} ${fault}`);
}

import { invalidField } from '#contracts';
import { credentialsOf, type Egress, parseTarget } from '#egress';
import { checkHeaders } from '../../headers.js';
import { HIDDEN } from '../../kind.js';
import { decodeSecret } from '../../signing.js';
import type { HttpConfig } from './http.config.js';

/** Throws a Problem that names the field at fault and repeats no secret. */
export function checkConfig({ url, headers, secret, body, transform }: HttpConfig, egress: Egress): void {
  const urlFault = egress.checkUrl(url);
  if (urlFault) throw invalidField('config.url', `config.url cannot be used: ${urlFault}`);
  if (credentialsOf(url)?.includes(HIDDEN)) {
    refuse('config.url', `has ${HIDDEN} for credentials, but none are stored for this address; give them again`);
  }
  const unknown = Object.entries(headers ?? {}).find(([, value]) => value === HIDDEN);
  if (unknown) {
    const why = 'a stored one does not follow config.url to another host, or from https to http';
    refuse(`config.headers.${unknown[0].slice(0, 256)}`, `has no value to keep (${why}); give the real value`);
  }
  checkHeaders(headers ?? {}, 'config.headers');
  const authorization = Object.keys(headers ?? {}).find((name) => name.toLowerCase() === 'authorization');
  if (authorization && parseTarget(url).authorization !== undefined) {
    refuse(`config.headers.${authorization}`, 'conflicts with the user:password@ in config.url; keep one of them');
  }
  if (transform !== undefined && body === 'data') {
    refuse('config.body', 'conflicts with config.transform, which makes the body; keep one of them');
  }
  if (secret !== undefined && !decodeSecret(secret)) {
    refuse('config.secret', 'must be whsec_ and the padded base64 of 24 to 64 bytes; leave it out to have one made');
  }
}

function refuse(path: string, fault: string): never {
  throw invalidField(path, `${path} ${fault}`);
}

import { HTTP_URL, invalidField, OneOf, rejectField, Text } from '#contracts';
import { credentialsOf, type Egress, hideCredentials, MAX_URL_LENGTH, parseTarget, restoreUrl } from '#egress';
import { checkHeaders, HeaderMap, hideHeaders, restoreHeaders } from '../../headers.js';
import { HIDDEN } from '../../kind.js';
import { SCRIPT_LIMITS } from '../../sandbox/protocol.js';
import { decodeSecret, SECRET_OR_HIDDEN_PATTERN } from '../../signing.js';

export class HttpConfig {
  @Text({
    description: 'Where each event is posted. A user:password@ in it is sent as Basic auth.',
    max: MAX_URL_LENGTH,
    trim: true,
    statedPattern: HTTP_URL,
  })
  url!: string;

  @HeaderMap('Headers to send with each request. Their values are never shown again.')
  headers?: Record<string, string>;

  @Text({
    description: 'The signing secret: whsec_ and the base64 of 24 to 64 bytes. One is made if you give none.',
    optional: true,
    max: 200,
    secret: true,
    statedPattern: SECRET_OR_HIDDEN_PATTERN,
  })
  secret?: string;

  @OneOf({
    description: 'What is posted: the whole event (the default), or its data alone.',
    optional: true,
    values: ['event', 'data'],
  })
  body?: 'event' | 'data';

  @Text({
    description: 'A JavaScript module whose default export takes the event and returns the body, or null to skip it.',
    optional: true,
    min: 1,
    max: SCRIPT_LIMITS.sourceLength,
  })
  transform?: string;
}

/** Throws a Problem that names the invalid field and quotes no secret. */
export function checkHttpConfig({ url, headers, secret, body, transform }: HttpConfig, egress: Egress): void {
  const urlFault = egress.checkUrl(url);
  if (urlFault) throw invalidField('config.url', `config.url cannot be used: ${urlFault}`);
  if (credentialsOf(url)?.includes(HIDDEN)) {
    rejectField('config.url', `has ${HIDDEN} for credentials, but none are stored for this address; give them again`);
  }
  const unknown = Object.entries(headers ?? {}).find(([, value]) => value === HIDDEN);
  if (unknown) {
    const why = 'a stored one does not follow config.url to another host, or from https to http';
    rejectField(`config.headers.${unknown[0].slice(0, 256)}`, `has no value to keep (${why}); give the real value`);
  }
  checkHeaders(headers ?? {}, 'config.headers');
  const authorization = Object.keys(headers ?? {}).find((name) => name.toLowerCase() === 'authorization');
  if (authorization && parseTarget(url).authorization !== undefined) {
    rejectField(`config.headers.${authorization}`, 'conflicts with the user:password@ in config.url; keep one of them');
  }
  if (transform !== undefined && body === 'data') {
    rejectField('config.body', 'conflicts with config.transform, which makes the body; keep one of them');
  }
  if (secret !== undefined && !decodeSecret(secret)) {
    rejectField(
      'config.secret',
      'must be whsec_ and the padded base64 of 24 to 64 bytes; leave it out to have one made',
    );
  }
}

export function hideHttpConfig(config: HttpConfig): HttpConfig {
  const hidden = Object.assign({}, config, { url: hideCredentials(config.url) });
  if (config.headers) hidden.headers = hideHeaders(config.headers);
  if (config.secret !== undefined) hidden.secret = HIDDEN;
  return hidden;
}

/** Puts stored values back in place of HIDDEN. One with no stored value is left, and validation then rejects it. */
export function restoreHttpConfig(config: HttpConfig, stored: HttpConfig): HttpConfig {
  const restored = Object.assign({}, config, { url: restoreUrl(config.url, stored.url) });
  if (config.headers && isSameServer(config.url, stored.url)) {
    restored.headers = restoreHeaders(config.headers, stored.headers);
  }
  if (config.secret === HIDDEN) restored.secret = stored.secret;
  return restored;
}

// Otherwise whoever may edit a hook could have its tokens sent to a server of theirs, or in the clear.
function isSameServer(url: string, storedUrl: string): boolean {
  if (!URL.canParse(url)) return false;
  const [to, from] = [new URL(url), new URL(storedUrl)];
  return to.hostname === from.hostname && (to.protocol === 'https:' || from.protocol === 'http:');
}

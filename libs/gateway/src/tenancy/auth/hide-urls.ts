import type { FastifyReply, FastifyRequest } from 'fastify';
import { Json } from '#contracts';
import { EchoMask, hideUrl, secretsInUrl } from '#egress';

/** The fields through which configuration nests in an answer. What users wrote, such as `data`, is not among them. */
const CONTAINERS = new Set([
  'items',
  'config',
  'attempts',
  'request',
  'hooks',
  'tools',
  'commands',
  'connections',
  'channels',
]);
const HAS_URL = /[uU]rl":/;
/** In an `http` hook's error, wherever that is quoted. A redirect may lead to the receiver's next secret URL. */
const LOCATION = /(?<= with Location )(?:[^"\\]|\\.){1,1000}?(?=; redirects are not followed)/g;

export function isUrlField(name: string): boolean {
  return name === 'url' || name.endsWith('Url');
}

/** Fastify's `onSend` hook. A URL may be a secret in itself, so a key without `manage` is shown only its origin. */
export function hideUrlsFromReaders(
  { caller }: FastifyRequest,
  reply: FastifyReply,
  payload: unknown,
  done: (error: null, payload: unknown) => void,
): void {
  const isShown = !caller || caller.scopes.includes('manage') || typeof payload !== 'string';
  if (isShown || !String(reply.getHeader('content-type')).includes('json')) return done(null, payload);
  const text = payload.replace(LOCATION, (address) => hideUrl(address).replaceAll('\\', ''));
  done(null, HAS_URL.test(text) ? withHiddenUrls(Json.trusted(text)).text : text);
}

function withHiddenUrls(json: Json): Json {
  const items = json.items();
  if (items) return Json.of(items.map(withHiddenUrls));
  let shown = withoutEcho(json);
  for (const [name, member] of json.members() ?? []) {
    if (CONTAINERS.has(name)) shown = shown.with(name, withHiddenUrls(member));
    else if (isUrlField(name)) shown = shown.with(name, member.mapStrings(hideUrl));
  }
  return shown;
}

/** Echoes are masked as they arrive, but an attempt that release 0.1.0 stored may hold one. */
function withoutEcho(attempt: Json): Json {
  const [url, response] = [attempt.get('request')?.get('url')?.value, attempt.get('response')];
  if (typeof url !== 'string' || !response) return attempt;
  const mask = new EchoMask(secretsInUrl(url));
  return attempt.with(
    'response',
    response.mapStrings((text) => mask.apply(Buffer.from(text), true).toString()),
  );
}

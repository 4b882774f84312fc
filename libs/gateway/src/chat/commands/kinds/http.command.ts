import { decodeText, firstHeader, SecretMask } from '#agent';
import type { CommandOutcome } from '#chat';
import { Flag, HTTP_URL, Integer, Json, Text } from '#contracts';
import { EgressError, type EgressResponse, MAX_URL_LENGTH } from '#egress';
import {
  checkHttpConfig,
  decodeSecret,
  getRequestTemplate,
  HeaderMap,
  hideHttpConfig,
  restoreHttpConfig,
  SECRET_OR_HIDDEN_PATTERN,
  signatureHeaders,
} from '#hooks';
import {
  CommandFailure,
  type CommandKind,
  type Invocation,
  maxAnswerBytes,
  parseCommandAnswer,
  replyWith,
  serializeInvocation,
} from './command-kind.js';

const DEFAULT_TIMEOUT_MS = 15_000;
const UNCERTAIN = 'got no answer, and may or may not have taken effect. Check before you send it again.';

export class HttpCommandConfig {
  @Text({
    description: 'Where each call is posted. A user:password@ is sent as Basic auth.',
    max: MAX_URL_LENGTH,
    trim: true,
    statedPattern: HTTP_URL,
  })
  url!: string;

  @HeaderMap('Sent with each call, and never shown again.')
  headers?: Record<string, string>;

  @Text({
    description: 'Signs each call, as for an `http` hook. One is made if you give none.',
    optional: true,
    max: 200,
    secret: true,
    statedPattern: SECRET_OR_HIDDEN_PATTERN,
  })
  secret?: string;

  @Integer({
    description: 'How long to wait for the answer.',
    min: 1,
    max: 120_000,
    default: DEFAULT_TIMEOUT_MS,
  })
  timeoutMs?: number;

  @Flag({
    description: 'A second call with the same `webhook-id` does no harm, so one that a crash cut off is sent again.',
    default: false,
  })
  idempotent?: boolean;
}

export const httpCommand: CommandKind<HttpCommandConfig> = {
  name: 'http',
  config: HttpCommandConfig,
  hasSigningSecret: true,
  check: (config, { egress }) => checkHttpConfig(config, egress),
  hide: hideHttpConfig,
  restore: restoreHttpConfig,
  async run(invocation) {
    if (invocation.resumed && !invocation.config.idempotent)
      throw new CommandFailure(
        'a restart cut the call off, and it is not idempotent, so it was not sent again',
        UNCERTAIN,
      );
    return readResponse(await post(invocation), invocation);
  },
};

async function post(invocation: Invocation<HttpCommandConfig>): Promise<EgressResponse> {
  const { id, config, services, signal } = invocation;
  const { target, headers } = getRequestTemplate(config);
  const body = serializeInvocation(invocation);
  const signature = signatureHeaders(id, body, [decodeSecret(config.secret ?? '') as Buffer], Date.now());
  try {
    return await services.egress.request({
      method: 'POST',
      target,
      body,
      signal,
      headers: { 'content-type': 'application/json', ...headers, ...signature },
      timeoutMs: config.timeoutMs ?? DEFAULT_TIMEOUT_MS,
      maxBytes: maxAnswerBytes(invocation),
      resendOnStaleConnection: config.idempotent ?? false,
    });
  } catch (error) {
    if (!(error instanceof EgressError)) throw error;
    throw new CommandFailure(error.message, error.maybeSent && !config.idempotent ? UNCERTAIN : undefined);
  }
}

function readResponse(response: EgressResponse, invocation: Invocation<HttpCommandConfig>): CommandOutcome {
  const { config, services } = invocation;
  const unusable = (fault: string): CommandFailure =>
    new CommandFailure(`the endpoint's answer ${fault}`, 'ran, but its answer cannot be shown.');
  if (response.status >= 300) throw new CommandFailure(`the endpoint answered ${response.status}`);
  if (response.truncated) throw unusable(`is larger than ${maxAnswerBytes(invocation)} bytes`);
  const type = firstHeader(response, 'content-type');
  const text = decodeText(response.body, type)?.trim();
  if (text === undefined) throw unusable('is not text');
  const mask = new SecretMask(config.url, config.headers ?? {});
  // Many frameworks send JSON without saying so.
  const json = /json/i.test(type) || text.startsWith('{') ? Json.tryParse(text, services.limits.jsonDepth) : undefined;
  if (json) return parseCommandAnswer(json.mapStrings((each) => mask.result(each)));
  if (text !== '' && /json/i.test(type)) throw unusable('is not the JSON that it claims to be');
  return replyWith(mask.result(text));
}

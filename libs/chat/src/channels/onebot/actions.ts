import { asObject, asString, Json, type JsonObject, errorMessage, oneLine, stringify } from '#contracts';
import { EchoMask, retryAfterMs, secretsInUrl } from '#egress';
import { joinUrl, parseJsonBody, request } from '../http.js';
import { asNumericId, type ChannelContext, PlatformError } from '../platform.js';
import type { OneBotConfig } from './onebot.config.js';

export interface ActionResult {
  data: JsonObject;
  statusCode?: number;
  response: Buffer;
}

/** The OneBot program has no such action. */
export class UnknownActionError extends PlatformError {}

/** The chat, or a message that the action names, was not found. */
export class TargetNotFoundError extends PlatformError {}

/** The program received the action, and answered that it failed. */
export class ActionFailedError extends PlatformError {
  constructor(
    message: string,
    details: PlatformError['details'],
    readonly code: string,
    readonly programMessage: string,
  ) {
    super(message, details);
  }

  /** Lagrange gives this code, with no message, for any internal exception. */
  get isException(): boolean {
    return this.code === '200' && !this.programMessage;
  }
}

/** Over a socket, what HTTP says with a status is a `retcode` of 1000 more. Some programs leave the 1000 out. */
const UNKNOWN = new Set(['404', '1404']);
const MALFORMED = new Set(['400', '1400', '406', '413']);
const WRONG_TOKEN = new Set(['401', '1401', '403', '1403']);
/** NapCat over HTTP uses one code for every failure, so only the message identifies this one. */
const UNSUPPORTED = /^不支持的api/i;
/** Programs use one code for all that QQ rejects, so only the message shows that a failure is permanent. */
const PERMANENT_FAILURE =
  /muted|kicked|not in (?:the |this )?group|禁言|移出|不在群|退出该群|已解散|拉黑|拒收|添加对方为好友|无法获取用户信息/i;
const MISSING = /not[ _]found|不存在/i;

export async function callAction(
  action: string,
  params: object,
  channel: ChannelContext<OneBotConfig>,
): Promise<ActionResult> {
  const { apiUrl, accessToken, secret } = channel.config;
  const { statusCode, body, afterMs } = await (apiUrl ? overHttp : overSocket)(action, params, channel);
  const mask = new EchoMask([accessToken ?? '', secret ?? '', ...secretsInUrl(apiUrl)]);
  const response = mask.apply(body, false);
  const { status, retcode, data, wording, message, msg } = parseJsonBody(body).fields;
  const reached = statusCode === undefined || statusCode === 200;
  if (reached && (status === 'ok' || status === 'async')) return { data: asObject(data), statusCode, response };

  const details = { statusCode, response, afterMs };
  const code = reached ? asNumericId(retcode) : String(statusCode);
  if (code === undefined) {
    throw new PlatformError(`the answer to ${action} is not OneBot 11; check config.apiUrl`, details);
  }
  const said = mask.apply(Buffer.from(asString(wording) || asString(message) || asString(msg)), false).toString();
  const failure = `${action} failed with ${reached ? 'retcode' : 'status'} ${code}${said && `: ${oneLine(said, 300)}`}`;
  // A wrong URL also gives a 404. That is not final: queued replies should go out once it is fixed.
  if (UNKNOWN.has(code) || UNSUPPORTED.test(said))
    throw new UnknownActionError(failure, { ...details, final: reached });
  if (WRONG_TOKEN.has(code)) throw new PlatformError(`${failure}; check config.accessToken`, details);
  if (reached && MISSING.test(said)) throw new TargetNotFoundError(failure, { ...details, final: true });
  const uncertain = /timeout|超时/i.test(said) || statusCode === 504;
  const judged = { ...details, final: MALFORMED.has(code) || PERMANENT_FAILURE.test(said), uncertain };
  throw reached ? new ActionFailedError(failure, judged, code, said) : new PlatformError(failure, judged);
}

interface RawResponse {
  statusCode?: number;
  body: Buffer;
  afterMs?: number;
}

async function overHttp(action: string, params: object, channel: ChannelContext<OneBotConfig>): Promise<RawResponse> {
  const { apiUrl, accessToken } = channel.config;
  const headers = {
    'content-type': 'application/json',
    ...(accessToken && { authorization: `Bearer ${accessToken}` }),
  };
  const answer = await request({ url: joinUrl(apiUrl!, action), headers, body: stringify(params) }, channel);
  const afterMs = retryAfterMs(answer.headers['retry-after'], Date.now());
  return { statusCode: answer.status, body: answer.body, afterMs };
}

async function overSocket(
  action: string,
  params: object,
  { exchange }: ChannelContext<OneBotConfig>,
): Promise<RawResponse> {
  if (!exchange) throw new PlatformError('the OneBot program is not connected; check its reverse WebSocket');
  try {
    return { body: Buffer.from((await exchange(Json.of({ action, params }))).text) };
  } catch (error) {
    throw error instanceof PlatformError ? error : new PlatformError(errorMessage(error), { uncertain: true });
  }
}

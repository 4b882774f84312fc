import {
  type Connection,
  type ConnectionKind,
  type Envelope,
  type HookEvent,
  type HookMode,
  invalidField,
  type Json,
  type Limits,
  type Shape,
} from '#contracts';
import type { Egress } from '#egress';
import type { AppliedAnswer } from './answer.js';
import type { Evidence, Outcome } from './outcome.js';
import type { Redactor } from './redaction/redactor.js';
import type { EventTextCache } from './redaction/texts.js';
import type { RunScript } from './sandbox/sandbox.js';
import type { Causes, Runs, TokenBudget, Users } from './services.js';

export { HIDDEN } from '#contracts';

/** The notice that a reminder becomes. */
export const SESSION_IDLE = 'hookline.session.idle';

/** What the gateway lends to a kind, for one tenant. */
export interface KindServices {
  tenantId: string;
  egress: Egress;
  limits: Limits;
  runScript: RunScript;
  tokens: TokenBudget;
  runs: Runs;
  users: Users;
  /** By name. A config names its agent in a field `agent`, which keeps that from being deleted. */
  hasAgent(name: string): Promise<boolean>;
  /** By name. A config names its connection in a field `connection`, which keeps that from being deleted. */
  connection(name: string): Promise<Connection | undefined>;
  /** One attempt at an outgoing message of that channel. */
  sendToChannel(call: DeliveryCall<{ channelId: string }>): Promise<Outcome>;
  /** Has SESSION_IDLE delivered to this hook after that time, in place of any earlier reminder. Null cancels it. */
  remind(hookId: string, sessionKey: string, afterMs: number | null): Promise<void>;
}

export interface Call<Config> {
  hookId: string;
  config: Config;
  envelope: Envelope;
  /** Set when a hook is behind the event. */
  causes?: Causes;
  /** Keys to sign with, newest first: two during a rotation. */
  signingKeys: readonly Buffer[];
  /** The kind must end within this time, and say so if it ran out. */
  timeoutMs: number;
  /** Trace context to pass on to the receiver, such as `traceparent`. Names are in lower case. */
  traceHeaders?: Record<string, string>;
  services: KindServices;
}

export interface DeliveryCall<Config> extends Call<Config> {
  /** Consecutive events of the session, starting with `envelope`; more than one only if the kind sets `maxBatch`. */
  batch: readonly Envelope[];
  /** Unset in a test of the hook. */
  deliveryId?: string;
  /** The hook's mode is `sync`, whether or not a caller still waits. */
  sync?: boolean;
  /** An earlier attempt at one of these events may have reached the receiver. */
  uncertain: boolean;
  /** Aborts when this process loses the right to the delivery. */
  signal: AbortSignal;
  /** Throws once that right is lost. Call it just before each write to the outside. */
  beforeSend: () => void;
}

export interface Decision extends Evidence {
  /** The answer as the hook gave it; the chain reads and checks it. */
  answer: Json;
}

/** A hook that the chain judges by itself, with no call, envelope or answer to parse. */
export interface Policy {
  /** Its verdict and reason never vary. Throws a HookFailure. Returns a promise only if the work had to be paused. */
  evaluate(
    event: HookEvent,
    texts: EventTextCache,
    timeoutMs: number,
    limits: Limits,
  ): AppliedAnswer | Promise<AppliedAnswer>;
  /** `judge` writes nothing into the event but its replacements. */
  onlyRedacts?: boolean;
  /** What `judge` redacts. */
  redactor?: Redactor;
  /** What is redacted only in the stored copy. */
  mask?: Redactor;
}

/** A request, as far as it may be shown. */
export interface RequestOutline {
  url: string;
  headers: Record<string, string>;
  bodyFrom: 'event' | 'data' | 'transform';
  /** The start of what a transform made. */
  body?: string;
  truncated?: boolean;
}

export interface HookDraft<Config> {
  config: Config;
  mode: HookMode;
  events: readonly string[];
  ordered: boolean;
  services: KindServices;
}

export interface Kind<Config extends object = object> {
  name: string;
  description: string;
  config: Shape<Config>;
  modes: readonly HookMode[];
  /** Unset: the hook must say. */
  defaultMode?: HookMode;
  /** Where its hooks' defaults differ from the usual ones. */
  defaults?(mode: HookMode): {
    ordered?: boolean;
    onFailure?: 'allow' | 'block';
    timeoutMs?: number;
    concurrency?: number;
    priority?: number;
  };
  /** Answering reaches nothing outside and costs no money, so a backtest needs no `sample`. */
  local?: true;
  /** A call is stored and can act, so no dry run or backtest makes one. */
  startsRuns?: true;
  /** Hooks of this kind have a signing secret, which `config.secret` may supply. */
  signs?: boolean;
  /** How many consecutive events of a session one attempt of an ordered hook may take. */
  maxBatch?: number;
  /** Checks what the schema cannot, when a hook is saved: throws a Problem, or returns warnings. */
  check?(draft: HookDraft<Config>): string[] | Promise<string[]>;
  /** The config with its secrets replaced by HIDDEN. */
  hide?(config: Config): Config;
  /** Undoes `hide` in a changed config, taking the secrets from the stored one. */
  restore?(config: Config, stored: Config): Config;
  /** Compiled once for each revision of a hook. The chain then uses it in place of `decide`. */
  policy?(config: Config): Policy;
  /** Answers for a blocking hook, or throws a HookFailure. */
  decide?(call: Call<Config>): Decision | Promise<Decision>;
  /** For a kind whose attempt is one POST: what all of them have in common. */
  outlineRequest?(config: Config): RequestOutline;
  /** Makes one attempt for an async or sync hook. */
  deliver?(call: DeliveryCall<Config>): Promise<Outcome>;
}

export function defineKind<Config extends object>(kind: Kind<Config>): Kind<Config> {
  return kind;
}

/** The connection that a config names. Throws a Problem, for a kind's `check`, unless it is of one of these kinds. */
export async function connectionOf(
  { connection: name }: { connection: string },
  services: Pick<KindServices, 'connection'>,
  kinds: readonly ConnectionKind[],
  path = 'config.connection',
): Promise<Connection> {
  const connection = await services.connection(name);
  if (connection && kinds.includes(connection.kind)) return connection;
  const fault = connection
    ? `must name a connection of the kind ${kinds.join(' or ')}, and ${JSON.stringify(name)} is ${connection.kind}`
    : `names no connection: make ${JSON.stringify(name)} first, with POST /v1/connections`;
  throw invalidField(path, `${path} ${fault}`);
}

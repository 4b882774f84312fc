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
import type { Diagnostics, Outcome } from './outcome.js';
import type { Pacer, Pausable } from './pace.js';
import type { Redactor } from './redaction/redactor.js';
import type { EventTextCache } from './redaction/texts.js';
import type { RunScript } from './sandbox/sandbox.js';
import type { EventLineage, RunLauncher, TokenBudget, UserDirectory } from './services.js';
import type { SigningKey } from './signing.js';

export { HIDDEN } from '#contracts';

/** The type of the event that `KindServices.remind` delivers. */
export const SESSION_IDLE = 'hookline.session.idle';

/** The gateway's services that a kind can use, scoped to one tenant. */
export interface KindServices {
  tenantId: string;
  egress: Egress;
  limits: Limits;
  runScript: RunScript;
  tokens: TokenBudget;
  runs: RunLauncher;
  users: UserDirectory;
  /** By name. A config names its agent in a field `agent`, which keeps that from being deleted. */
  hasAgent(name: string): Promise<boolean>;
  /** By name. A config names its connection in a field `connection`, which keeps that from being deleted. */
  connection(name: string): Promise<Connection | undefined>;
  /** One attempt at an outgoing message of that channel. */
  sendToChannel(call: DeliveryCall<{ channelId: string }>): Promise<Outcome>;
  /** Schedules a SESSION_IDLE event for this hook, replacing any earlier one for the session. Null cancels it. */
  remind(hookId: string, sessionKey: string, afterMs: number | null): Promise<void>;
}

export interface HookCall<Config> {
  hookId: string;
  config: Config;
  envelope: Envelope;
  /** Set if the event was caused by a hook. */
  causes?: EventLineage;
  /** Keys to sign with, newest first: two during a rotation. */
  signingKeys: readonly SigningKey[];
  /** The kind must enforce this itself, and fail with an error that says "timed out". */
  timeoutMs: number;
  /** Trace context to pass on to the receiver, such as `traceparent`. Names are in lower case. */
  traceHeaders?: Record<string, string>;
  services: KindServices;
}

export interface DeliveryCall<Config> extends HookCall<Config> {
  /** Consecutive events of the session, starting with `envelope`; more than one only if the kind sets `maxBatch`. */
  batch: readonly Envelope[];
  /** Unset in a test of the hook. */
  deliveryId?: string;
  /** The hook's mode is `sync`, whether or not a caller still waits. */
  sync?: boolean;
  /** An earlier attempt at one of these events may have reached the receiver. */
  uncertain: boolean;
  /** Aborts when this process loses its lease on the delivery. */
  signal: AbortSignal;
  /** Throws if the lease is lost. Call it just before each write to the outside. */
  beforeSend: () => void;
}

export interface Decision extends Diagnostics {
  /** The answer as the hook gave it; the chain reads and checks it. */
  answer: Json;
}

/** A compiled hook that the chain evaluates inline, which saves serialising the event and parsing an answer. */
export interface Policy {
  /**
   * Must give the same verdict and reason for every event, because the trace entry is cached. Throws a HookFailure.
   * Returns a promise only if the work had to be paused.
   */
  evaluate(
    event: HookEvent,
    texts: EventTextCache,
    timeoutMs: number,
    limits: Limits,
    pacer: Pacer,
  ): AppliedAnswer | Promise<AppliedAnswer>;
  /** `evaluate` changes the event only by redacting it. */
  onlyRedacts?: boolean;
  /** `evaluate` allows every event, and leaves it as it is but for redacting it. */
  alwaysAllows?: boolean;
  /** The ordinary patterns, which `evaluate` applies. */
  redactor?: Redactor;
  /** The `recordOnly` patterns, which apply only to the stored copy. */
  recordOnlyRedactor?: Redactor;
}

/** A hook's HTTP request with its secrets hidden, for display. */
export interface RequestPreview {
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

export interface KindExample<Config> {
  config: Config;
  event: { type: string; sessionKey?: string; data?: unknown; metadata?: object };
  /** Part of the API's answer to the event, for a blocking hook; otherwise part of the attempt's response. */
  expected: object;
}

/** A kind of hook. To add one, see docs/extending.md. */
export interface Kind<Config extends object = object> {
  name: string;
  description: string;
  config: Shape<Config>;
  /** The tests of every kind run it. With one, a `local` kind needs no test fixture and no docs page. */
  example?: KindExample<Config>;
  modes: readonly HookMode[];
  /** If unset, each hook must give its mode. */
  defaultMode?: HookMode;
  /** Overrides the general defaults for hooks of this kind. */
  defaults?(mode: HookMode): {
    ordered?: boolean;
    onFailure?: 'allow' | 'block';
    timeoutMs?: number;
    concurrency?: number;
    priority?: number;
  };
  /** It contacts nothing outside Hookline and costs no money, so a backtest needs no `sample`. */
  local?: true;
  /** A call starts a run, which is stored and can have side effects. Dry runs and backtests do not call it. */
  startsRuns?: true;
  /** Its answers hold nothing but `context`, so a text that it will see can be streamed. */
  onlyAddsContext?: true;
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
  /** Does the slow part of `policy` ahead of it. */
  prepare?(config: Config): Pausable<void>;
  /** The memory that its policy takes, in the unit of a pattern's weight. */
  weigh?(config: Config): number;
  /** Answers for a blocking hook, or throws a HookFailure. */
  decide?(call: HookCall<Config>): Decision | Promise<Decision>;
  /** For a kind that sends one POST per attempt: the parts of the request that do not depend on the event. */
  previewRequest?(config: Config): RequestPreview;
  /** Makes one attempt for an async or sync hook. */
  deliver?(call: DeliveryCall<Config>): Promise<Outcome>;
}

export function defineKind<Config extends object>(kind: Kind<Config>): Kind<Config> {
  return kind;
}

/** The connection that a config names. Throws a Problem, for a kind's `check`, unless it is of one of these kinds. */
export async function requireConnection(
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

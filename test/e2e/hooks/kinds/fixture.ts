import { stringify } from '#contracts';
import type { Kind } from '#hooks';
import type { EventInput, Tenant } from '../../../support/tenant.js';

export type Mode = 'blocking' | 'sync' | 'async';
/** `failing`: every call fails in a way that is worth a retry. `hanging`: no call ever ends. */
export type Behaviour = 'working' | 'failing' | 'hanging';
export type Check = 'timeout' | 'retry' | 'secrets' | 'egress';

/** All that the shared suite needs to know of a kind. */
export interface KindFixture {
  kind: string;
  /** Each check runs in each of these. */
  modes: Mode[];
  /** The checks that cannot apply to this kind, each with the reason. */
  notApplicable?: Partial<Record<Check, string>>;
  /** Laid over a good config, each must be refused at this path, with these words in the message. */
  badConfigs: [change: object, path: string, words: string][];
  /** An event that the kind acts on, if a user's `message.generate` in a session is not one. */
  event?: EventInput;
  /** Runs inside a test: starts the stand-in and makes any connection. `example` is the heading of a docs example. */
  setUp(tenant: Tenant, purpose: { mode: Mode; example?: string }): Subject | Promise<Subject>;
}

export interface Subject {
  /** A config that works. Its `connection`, if any, replaces the one in a docs example. */
  config: object;
  /** For `timeout`, `retry` and `secrets`. A failing stand-in should echo the credentials that it was sent. */
  behave?(behaviour: Behaviour, hookId: string): unknown;
  /** For `secrets`: those in the config or its connection. */
  secrets?: string[];
  /** For `egress`: how many requests the stand-in has had. */
  requestCount?(): number;
  /** The stand-in's origin. It replaces that of each URL in the config of a docs example. */
  url?: string;
  /** What an async or sync example is compared with. Unset: the attempts' responses, read as JSON. */
  arrived?(): unknown[];
}

/** Undefined for a kind that calls out or holds secrets: only a written fixture can check those. */
export function fixtureFromExample(kind: Kind): KindFixture | undefined {
  const { name, modes, local, signs, example } = kind;
  if (!example || !local || signs || kind.hide) return undefined;
  const scalars = Object.entries(example.config).filter(([, value]) => typeof value !== 'object');
  return {
    kind: name,
    modes: [...modes],
    notApplicable: {
      timeout: 'it waits for nothing',
      retry: 'it has nothing that can be down',
      secrets: 'its config has no credentials',
      egress: 'it makes no requests',
    },
    badConfigs: [
      [{ notInTheExample: 1 }, 'config.notInTheExample', 'unknown'],
      ...scalars.map(([field]): KindFixture['badConfigs'][0] => [{ [field]: [] }, `config.${field}`, 'must be']),
    ],
    event: example.event as EventInput,
    setUp: () => ({ config: JSON.parse(stringify(example.config)) }),
  };
}

import { type HookMode, Json, errorMessage, parseShape, stringify } from '#contracts';
import {
  ANY_WEIGHT,
  CircuitBreaker,
  type ChainHook,
  compileFilter,
  compileEventPatterns,
  constantFilter,
  type Filter,
  FilterFailure,
  type Kind,
  getKind,
  type Pacer,
  type Policy,
  type SigningKey,
  toSigningKey,
} from '#hooks';
import type { Rows, Vault } from '#platform';
import { RequestRecorder } from './request-recorder.js';

export interface SigningSecret {
  secret: string;
  /** Set on a secret that a rotation has replaced. */
  expiresAt?: number;
}

/** A stored filter that this release cannot compile must fail its own hook, not the tenant's whole configuration. */
export function compileStoredFilter(source: string | null, mode?: HookMode): Filter | undefined {
  if (source === null) return undefined;
  try {
    return compileFilter(source, mode, ANY_WEIGHT);
  } catch (error) {
    return constantFilter(new FilterFailure(errorMessage(error)));
  }
}

/**
 * Decrypts a hook's config. It is parsed by its kind's DTO, so that fields which hold exact JSON come back as `Json`.
 */
export function decryptHookConfig(row: Rows.Hook, vault: Vault): object {
  return parseShape(getKind(row.kind).config, Json.trusted(vault.decryptText(row.config, row.id)));
}

/** Rough sizes on the heap: of a hook, a key or a tenant; for a character of a config; for a unit of weight. */
export const ITEM_BYTES = 2048;
const [CHARACTER_BYTES, WEIGHT_BYTES] = [3, 128];

export const ENDPOINT_PREFIX = 'ep_';

/** Whether this hook is a customer's endpoint. */
export function isEndpointId(hookId: string): boolean {
  return hookId.startsWith(ENDPOINT_PREFIX);
}

/** What a customer may get. An endpoint's own `verdicts` are empty, so that taken for a tenant's hook it gets nothing. */
const UNBLOCKED = ['allow', 'mute'];

/** A hook ready to run: decrypted and compiled once for each revision. */
export class ActiveHook implements ChainHook {
  readonly id: string;
  readonly tenantId: string;
  readonly revision: number;
  readonly name: string;
  readonly kind: Kind;
  readonly config: object;
  readonly configText: string;
  readonly mode: HookMode;
  readonly priority: number;
  readonly local: boolean;
  readonly stores: boolean;
  readonly verdicts: readonly string[];
  readonly filter?: Filter;
  readonly shadow: boolean;
  readonly enabled: boolean;
  readonly paused: boolean;
  readonly ordered: boolean;
  readonly timeoutMs: number;
  readonly onFailure: 'allow' | 'block';
  readonly retryDelaysMs: readonly number[];
  readonly concurrency: number;
  readonly rateLimit: number | null;
  /** An estimate of the memory that it takes once it is compiled. */
  readonly bytes: number;
  readonly subscribesTo: (type: string) => boolean;
  /** For blocking and sync calls in this process. Async deliveries share a breaker through the database. */
  readonly breaker = new CircuitBreaker();
  /** Unset for a kind whose attempt is not one request. */
  readonly requests?: RequestRecorder;
  private readonly secrets: { key: SigningKey; expiresAt: number }[];
  private compiled?: Policy;

  constructor(
    row: Rows.Hook,
    vault: Vault,
    /** Set on an endpoint. */
    readonly customer?: Pick<Rows.Customer, 'id' | 'ref'>,
  ) {
    this.id = row.id;
    this.tenantId = row.tenantId;
    this.revision = row.revision;
    this.name = row.name;
    this.kind = getKind(row.kind);
    this.config = decryptHookConfig(row, vault);
    this.configText = stringify(this.config);
    this.mode = row.mode as HookMode;
    this.priority = row.priority;
    this.local = this.kind.local ?? false;
    this.stores = this.kind.startsRuns ?? false;
    this.verdicts = customer ? UNBLOCKED : row.verdicts;
    this.filter = compileStoredFilter(row.filter, this.mode);
    this.shadow = row.shadow;
    this.enabled = row.enabled;
    this.paused = row.paused;
    this.ordered = row.ordered;
    this.timeoutMs = row.timeoutMs;
    this.onFailure = row.onFailure === 'allow' ? 'allow' : 'block';
    this.retryDelaysMs = row.retryDelaysMs;
    this.concurrency = row.concurrency;
    this.rateLimit = row.rateLimit;
    this.subscribesTo = compileEventPatterns(row.events);
    const weight = (this.filter?.weight ?? 0) + (this.kind.weigh?.(this.config) ?? 0) + row.events.length;
    this.bytes =
      ITEM_BYTES + CHARACTER_BYTES * (this.configText.length + (row.filter?.length ?? 0)) + WEIGHT_BYTES * weight;
    const outline = this.kind.previewRequest?.bind(this.kind, this.config);
    this.requests = outline && new RequestRecorder(outline, row.id, vault);
    const secrets = row.secrets ? vault.decrypt<SigningSecret[]>(row.secrets, row.id) : [];
    this.secrets = secrets.map(({ secret, expiresAt = Infinity }) => ({
      key: toSigningKey(secret),
      expiresAt,
    }));
  }

  /** Compiles its patterns in slices, so that `policy` is quick. */
  async prepare(pacer: Pacer): Promise<this> {
    if (this.kind.prepare) await pacer.run(this.kind.prepare(this.config));
    return this;
  }

  get policy(): Policy | undefined {
    return (this.compiled ??= this.kind.policy?.(this.config));
  }

  signingKeys(): SigningKey[] {
    const now = Date.now();
    return this.secrets.filter(({ expiresAt }) => expiresAt > now).map(({ key }) => key);
  }
}

export interface HookRef {
  tenantId: string;
  hookId: string;
}

/** After a change that may have fixed it, a hook does not count as down until a call has failed again. */
export function isDown({ probeAt, downSince, failingSince }: Rows.HookState): boolean {
  return probeAt !== null || (downSince !== null && failingSince !== null);
}

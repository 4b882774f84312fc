import { hasNoMatch, type RuleConfig } from '#hooks';
import type { Part, PartKind, ProxyRequest } from '#proxy';
import type { ActiveHook, TenantConfig } from '../../tenancy/index.js';
import { PART_EVENTS } from './part-events.js';

const KINDS = Object.keys(PART_EVENTS).length;
const CACHE = new WeakMap<TenantConfig, ConversationHooks>();

/** What the proxy needs to know of a tenant's blocking hooks, worked out once for each version of them. */
export class ConversationHooks {
  /** No hook can change or block anything in a conversation. */
  readonly isEmpty: boolean;
  /** A dry run of the same text always comes out as the event did, in any session, so no outcome need be stored. */
  readonly areRepeatable: boolean;
  private readonly byKind: Record<PartKind, ActiveHook[]>;
  private readonly live: ActiveHook[];
  /** The kinds of part to which hooks can do nothing but redact. */
  private readonly onlyRedacted: Set<string>;

  private constructor(config: TenantConfig) {
    const entries = Object.entries(PART_EVENTS).map(([kind, { types }]) => [
      kind,
      [...new Set(types.flatMap((type) => config.hooksFor(type).blocking))],
    ]);
    this.byKind = Object.fromEntries(entries) as Record<PartKind, ActiveHook[]>;
    this.live = [...new Set(Object.values(this.byKind).flat())].filter(({ shadow }) => !shadow);
    this.isEmpty = this.live.length === 0;
    this.areRepeatable = this.live.every(isRepeatable);
    const kinds = Object.entries(this.byKind).filter(([, hooks]) => hooks.every(onlyRedacts));
    this.onlyRedacted = new Set(kinds.map(([kind]) => kind));
  }

  static of(config: TenantConfig): ConversationHooks {
    let hooks = CACHE.get(config);
    if (!hooks) CACHE.set(config, (hooks = new ConversationHooks(config)));
    return hooks;
  }

  /** True if a quick look shows that an earlier message would pass as it is, which spares its dry runs. */
  leaveAlone(request: ProxyRequest, index: number): boolean {
    const { areRepeatable, onlyRedacted, live } = this;
    const onlyRedact =
      onlyRedacted.size === KINDS || request.partsAt(index).every(({ kind }) => onlyRedacted.has(kind));
    return areRepeatable && onlyRedact && hasNoMatch(live, request.at(index));
  }

  /** Some clients join a user's messages into one list when no answer came between them, as after a block. */
  mayHoldBlocked({ kind, value }: Part): boolean {
    return kind === 'user' && value.kind === 'array' && !this.onlyRedacted.has(kind);
  }

  /** Those that judge this kind of part, each as its id and revision. */
  revisions(kind: PartKind): string[] {
    return this.byKind[kind].filter(({ shadow }) => !shadow).map(revisionOf);
  }

  /** The ids of those that a dry run leaves out, or undefined if that is all of them. A dry run starts no agent. */
  toSkip(kind: PartKind, seen: readonly string[] = []): string[] | undefined {
    const all = this.byKind[kind];
    const skipped = all.filter((hook) => hook.shadow || hook.kind.startsRuns || seen.includes(revisionOf(hook)));
    return skipped.length === all.length ? undefined : skipped.map(({ id }) => id);
  }
}

function revisionOf({ id, revision }: ActiveHook): string {
  return `${id}:${revision}`;
}

/** A filter may fail, and that blocks. */
function onlyRedacts({ shadow, policy, filter }: ActiveHook): boolean {
  return shadow || (policy?.alwaysAllows === true && !filter);
}

function isRepeatable({ kind, config, filter }: ActiveHook): boolean {
  if (kind.name !== 'rule') return false;
  const { verdict, context, metadata } = config as RuleConfig;
  const readsOnlyText = [...(filter?.reads ?? [])].every((name) => name === 'type' || name === 'data');
  return verdict !== 'ask' && !context && !metadata && readsOnlyText;
}

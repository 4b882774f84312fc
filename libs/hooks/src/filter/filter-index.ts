import type { HookEvent } from '#contracts';
import { withBareToolName } from './bindings.js';
import { type FieldPath, isQuickToRead, type Lookup, type LookupKey, pathId, readKey } from './lookup.js';

/** Fewer hooks are quicker to try in turn. */
const MIN_HOOKS = 8;

/** Finds the hooks whose filters can match an event, at a cost that does not grow with the number of the others. */
export class FilterIndex<Hook> {
  readonly #positions = new Map<Hook, number>();
  readonly #fields = new Map<string, { path: FieldPath; hooks: Map<LookupKey, Hook[]> }>();
  readonly #unindexed = new WeakMap<readonly Hook[], Hook[]>();

  /** `hooks` come in running order. One with no lookup is always a candidate. */
  constructor(
    hooks: readonly Hook[],
    private readonly lookupOf: (hook: Hook) => Lookup | undefined,
    private readonly subscribes: (hook: Hook, type: string) => boolean,
  ) {
    for (const hook of hooks) {
      this.#positions.set(hook, this.#positions.size);
      const lookup = lookupOf(hook);
      if (!lookup) continue;
      const id = pathId(lookup.path);
      const field = this.#fields.get(id) ?? { path: lookup.path, hooks: new Map<LookupKey, Hook[]>() };
      this.#fields.set(id, field);
      for (const key of lookup.keys) if (!field.hooks.get(key)?.push(hook)) field.hooks.set(key, [hook]);
    }
  }

  /** Whether finding the candidates may take so long that the caller should first wait for a slice. */
  needsSlice(subscribed: readonly Hook[], event: HookEvent): boolean {
    return subscribed.length >= MIN_HOOKS && this.#fields.size > 0 && !isQuickToRead(event);
  }

  /** Those of `subscribed`, which are all the hooks for the event's type, that its fields do not rule out. In order. */
  candidates(subscribed: readonly Hook[], event: HookEvent): readonly Hook[] {
    if (subscribed.length < MIN_HOOKS) return subscribed;
    let unindexed = this.#unindexed.get(subscribed);
    if (!unindexed) this.#unindexed.set(subscribed, (unindexed = subscribed.filter((hook) => !this.lookupOf(hook))));
    if (unindexed.length === subscribed.length) return subscribed;
    const found = new Set<Hook>();
    // A blocking hook's filter is also tried with the tool's own name.
    for (const form of [event, withBareToolName(event)]) {
      if (!form) continue;
      for (const { path, hooks } of this.#fields.values())
        for (const hook of hooks.get(readKey(path, form)) ?? []) if (this.subscribes(hook, event.type)) found.add(hook);
    }
    if (found.size === 0) return unindexed;
    return [...unindexed, ...found].sort((a, b) => this.#positionOf(a) - this.#positionOf(b));
  }

  /** The same for a chain, where each hook sees the event as the one before left it. */
  *candidatesInChain(subscribed: readonly Hook[], currentEvent: () => HookEvent): Generator<Hook> {
    for (let event: HookEvent | undefined, passed = -1; event !== currentEvent();) {
      event = currentEvent();
      for (const hook of this.candidates(subscribed, event)) {
        if (this.#positionOf(hook) <= passed) continue;
        passed = this.#positionOf(hook);
        yield hook;
        if (event !== currentEvent()) break;
      }
    }
  }

  #positionOf(hook: Hook): number {
    return this.#positions.get(hook) as number;
  }
}

import { stringify } from '#contracts';
import type { Rows, Vault } from '#platform';
import { configOf } from '../tenancy/index.js';
import type { HookSpec } from './hook-spec.js';

export type HookRow = Rows.Hook & { state: Rows.HookState | null };
type HookColumns = Omit<HookSpec, 'config'> & Pick<Rows.Hook, 'config'> & { secrets?: Rows.Hook['secrets'] };

export interface StoredHook {
  id: string;
  row: HookRow;
  spec: HookSpec;
}

/** In the order in which a hook shows them. */
const SPEC_FIELDS = [
  'name',
  'kind',
  'config',
  'events',
  'mode',
  'verdicts',
  'filter',
  'priority',
  'shadow',
  'enabled',
  'paused',
  'ordered',
  'timeoutMs',
  'onFailure',
  'retryDelaysMs',
  'concurrency',
  'rateLimit',
] as const satisfies (keyof HookSpec)[];

export function openHook(row: HookRow, vault: Vault): StoredHook {
  const columns = Object.fromEntries(SPEC_FIELDS.map((field) => [field, row[field]]));
  // Not a cast to HookSpec, so that a field which is missing from the list does not compile.
  const listed = columns as Pick<HookSpec, (typeof SPEC_FIELDS)[number]>;
  return { id: row.id, row, spec: { ...listed, config: configOf(row, vault) } };
}

export function hookColumns(vault: Vault, id: string, spec: HookSpec, secret?: string): HookColumns {
  const secrets = secret === undefined ? undefined : vault.encrypt([{ secret }], id);
  return { ...spec, config: vault.encryptText(stringify(spec.config), id), secrets };
}

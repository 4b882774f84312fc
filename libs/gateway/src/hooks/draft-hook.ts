import { newId } from '#contracts';
import { kindNamed, newSecret } from '#hooks';
import type { Vault } from '#platform';
import { ActiveHook } from '../tenancy/index.js';
import { hookColumns } from './hook-row.js';
import type { HookSpec } from './hook-spec.js';

/** Made through the row that saving it would write, so that it runs just as the saved hook would. */
export function draftHook(vault: Vault, tenantId: string, spec: HookSpec, secret = newSecret()): ActiveHook {
  const id = newId('hk');
  const now = new Date();
  const row = {
    ...hookColumns(vault, id, spec),
    id,
    tenantId,
    revision: 0,
    secrets: kindNamed(spec.kind).signs ? vault.encrypt([{ secret }], id) : null,
    disabledReason: null,
    createdAt: now,
    updatedAt: now,
  };
  return new ActiveHook(row, vault);
}

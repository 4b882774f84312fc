import type { ConfigTransaction } from '../../tenancy/index.js';
import type { Created, Writes } from '../section.js';

interface Store<Stored, Wanted> {
  remove(transaction: ConfigTransaction, stored: Stored): Promise<void>;
  update(transaction: ConfigTransaction, stored: Stored, wanted: Wanted): Promise<unknown>;
  insert(transaction: ConfigTransaction, tenantId: string, wanted: Wanted): Promise<{ id: string }>;
}

/** A section's `write`, one thing at a time. Removals come first, since they free names and room. */
export async function writeEach<Stored, Wanted>(
  store: Store<Stored, Wanted>,
  transaction: ConfigTransaction,
  tenantId: string,
  { remove, update, create }: Writes<Stored, Wanted>,
): Promise<Created[]> {
  for (const stored of remove) await store.remove(transaction, stored);
  for (const { stored, wanted } of update) await store.update(transaction, stored, wanted);
  const created: Created[] = [];
  for (const wanted of create) created.push({ id: (await store.insert(transaction, tenantId, wanted)).id });
  return created;
}

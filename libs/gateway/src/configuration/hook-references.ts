import { Problem } from '#contracts';
import type { Transaction, Vault } from '#platform';
import { configOf } from './active-hook.js';

/** Hooks refer to things by name, in the config field of that word, so one that is in use cannot go or be renamed. */
export async function checkNoHookUses(
  { prisma }: Transaction,
  vault: Vault,
  tenantId: string,
  field: 'connection' | 'agent',
  name: string,
): Promise<void> {
  const hooks = await prisma.hook.findMany({ where: { tenantId } });
  const user = hooks.find((hook) => (configOf(hook, vault) as Record<string, unknown>)[field] === name);
  if (user)
    throw new Problem(
      'wrong_state',
      `hook ${JSON.stringify(user.name)} uses this ${field}; change or delete that first`,
    );
}

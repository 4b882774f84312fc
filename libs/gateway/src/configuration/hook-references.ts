import { Problem } from '#contracts';
import type { Transaction, Vault } from '#platform';
import { configOf } from './active-hook.js';

/** Hooks and commands refer to things by name, in the config field of that word, so one that is in use cannot go or be renamed. */
export async function checkNoHookUses(
  { prisma }: Transaction,
  vault: Vault,
  tenantId: string,
  field: 'connection' | 'agent',
  name: string,
): Promise<void> {
  const hooks = await prisma.hook.findMany({ where: { tenantId } });
  const hook = hooks.find((each) => (configOf(each, vault) as Record<string, unknown>)[field] === name);
  const user = hook ?? (await prisma.command.findFirst({ where: { tenantId, [field]: name }, select: { name: true } }));
  if (user)
    throw new Problem(
      'wrong_state',
      `${hook ? 'hook' : 'command'} ${JSON.stringify(user.name)} uses this ${field}; change or delete that first`,
    );
}

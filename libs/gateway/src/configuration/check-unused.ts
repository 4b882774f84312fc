import { Problem } from '#contracts';
import type { Transaction, Vault } from '#platform';
import type { AgentSpec } from '../agents/agents.dto.js';
import { configOf } from './active-hook.js';

/** Hooks and commands name it in the config field of that word. */
type Resource = 'connection' | 'agent';

interface Named {
  tenantId: string;
  name: string;
}

/** Others refer to a connection or an agent by name, so one that is in use cannot go or be renamed. */
export async function checkUnused(
  transaction: Transaction,
  vault: Vault,
  resource: Resource,
  row: Named,
): Promise<void> {
  const user = await userOf(transaction, vault, resource, row);
  if (!user) return;
  throw new Problem(
    'wrong_state',
    `${user.noun} ${JSON.stringify(user.name)} uses this ${resource}; change or delete that first`,
  );
}

async function userOf(
  { prisma }: Transaction,
  vault: Vault,
  resource: Resource,
  { tenantId, name }: Named,
): Promise<{ noun: string; name: string } | undefined> {
  const hooks = await prisma.hook.findMany({ where: { tenantId } });
  const hook = hooks.find((each) => (configOf(each, vault) as Record<string, unknown>)[resource] === name);
  if (hook) return { noun: 'hook', name: hook.name };

  const command = await prisma.command.findFirst({ where: { tenantId, [resource]: name }, select: { name: true } });
  if (command) return { noun: 'command', name: command.name };

  if (resource === 'agent') {
    const channel = await prisma.channel.findFirst({ where: { tenantId, agent: name }, select: { name: true } });
    return channel ? { noun: 'channel', name: channel.name } : undefined;
  }

  const agent = (await prisma.agent.findMany({ where: { tenantId } })).find(
    ({ id, connection, settings }) =>
      connection === name || vault.decrypt<AgentSpec>(settings, id).memoryConnection === name,
  );
  return agent && { noun: 'agent', name: agent.name };
}

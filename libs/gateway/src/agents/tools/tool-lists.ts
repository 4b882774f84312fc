import type { Vault } from '#platform';
import type { ConfigTransaction } from '../../tenancy/index.js';
import type { AgentSpec } from '../agents/agents.dto.js';

/** Gives a tool its new name in the lists of the agents that name it. With no new name, it is taken out of them. */
export async function renameInLists(
  transaction: ConfigTransaction,
  vault: Vault,
  { tenantId, name }: { tenantId: string; name: string },
  newName?: string,
): Promise<void> {
  const { agent } = transaction.prisma;
  for (const row of await agent.findMany({ where: { tenantId } })) {
    const { id } = row;
    const settings = vault.decrypt<Partial<AgentSpec>>(row.settings, id);
    if (!settings.tools?.includes(name)) continue;
    const tools = [...new Set(settings.tools.flatMap((each) => (each === name ? (newName ?? []) : each)))];
    const data = { settings: vault.encrypt({ ...settings, tools }, id), updatedAt: new Date() };
    await agent.update({ where: { id }, data, select: { id: true } });
    transaction.changed({ resource: 'agent', action: 'updated', id, name: row.name, fields: ['tools'] });
  }
}

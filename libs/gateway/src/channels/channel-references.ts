import { Problem } from '#contracts';
import type { Transaction } from '#platform';

/** A channel names its agent, so one that is in use cannot go or be renamed. */
export async function checkNoChannelUses({ prisma }: Transaction, tenantId: string, agent: string): Promise<void> {
  const user = await prisma.channel.findFirst({ where: { tenantId, agent }, select: { name: true } });
  if (user)
    throw new Problem(
      'wrong_state',
      `channel ${JSON.stringify(user.name)} uses this agent; change or delete that first`,
    );
}

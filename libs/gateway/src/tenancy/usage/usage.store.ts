import { Injectable } from '@nestjs/common';
import { rejectField, invalidField, isId, parseTime } from '#contracts';
import type { Usage } from '#llm';
import { Database, type Rows } from '#platform';
import { badCursor, Housekeeping, type Page, pageOf, rowsToRead } from '../../infra/index.js';
import { StatsBuffer } from '../stats/stats-buffer.js';
import { usageDto, type UsageDto, type UsageQuery } from './usage.dto.js';

/** By the database's clock, on which all processes agree. */
export const TODAY = `(now() AT TIME ZONE 'UTC')::date`;

const KEPT_DAYS = 400;

/** The tokens that each hook and agent has used, by day. The column `hookId` holds the id of either. */
@Injectable()
export class UsageStore {
  constructor(
    private readonly database: Database,
    private readonly stats: StatsBuffer,
  ) {}

  async list(tenantId: string, query: UsageQuery): Promise<Page<UsageDto>> {
    const { since, until, cursor } = query;
    const rows = await this.database.prisma.tokenUsage.findMany({
      where: {
        tenantId,
        hookId: spenderOf(query),
        day: { gte: dayOf(since), lte: dayOf(until) },
        OR: cursor ? after(cursor) : undefined,
      },
      orderBy: [{ day: 'desc' }, { hookId: 'desc' }],
      take: rowsToRead(query),
    });
    const entries = rows.map((row) => ({ ...row, id: `${usageDto(row).day}.${row.hookId}` }));
    return pageOf(entries, query, usageDto);
  }

  /** Frees the hold in the same statement, so that no reader counts the call twice or not at all. */
  async record(tenantId: string, hookId: string, usage: Usage, holdId?: string): Promise<void> {
    const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, estimated } = usage;
    this.stats.countTokens(tenantId, usage);
    await this.database.query(
      `WITH freed AS (DELETE FROM hookline.token_holds WHERE id = $3)
       INSERT INTO hookline.token_usage AS u (tenant_id, day, hook_id, calls, estimated_calls,
         input_tokens, output_tokens, cache_read_tokens, cache_write_tokens)
       SELECT id, ${TODAY}, $2, 1, $4, $5, $6, $7, $8 FROM hookline.tenants WHERE id = $1
       ON CONFLICT (tenant_id, day, hook_id) DO UPDATE SET
         calls = u.calls + 1, estimated_calls = u.estimated_calls + $4,
         input_tokens = u.input_tokens + $5, output_tokens = u.output_tokens + $6,
         cache_read_tokens = u.cache_read_tokens + $7, cache_write_tokens = u.cache_write_tokens + $8`,
      [tenantId, hookId, holdId, estimated ? 1 : 0, inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens],
    );
  }

  @Housekeeping('expire token usage', { duty: 0.05 })
  async expire(): Promise<void> {
    await this.database.query(`DELETE FROM hookline.token_holds WHERE expires_at < now()`);
    await this.database.query(`DELETE FROM hookline.token_usage WHERE day < ${TODAY} - ${KEPT_DAYS}`);
  }
}

function spenderOf({ hookId, agentId }: UsageQuery): string | undefined {
  if (hookId !== undefined && agentId !== undefined) throw invalidField('agentId', 'give hookId or agentId, not both');
  if (hookId !== undefined && isId('agt', hookId)) rejectField('hookId', "is an agent's id; give it as agentId");
  if (agentId !== undefined && !isId('agt', agentId))
    rejectField('agentId', "must be an agent's id, which starts with agt_");
  return hookId ?? agentId;
}

function dayOf(time: string | undefined): Date | undefined {
  return time === undefined ? undefined : parseTime(time.slice(0, 10));
}

function after(cursor: string): Rows.Prisma.TokenUsageWhereInput[] {
  const [day, hookId] = [dayOf(cursor), cursor.slice(11)];
  if (!day || !(isId('hk', hookId) || isId('agt', hookId))) throw badCursor();
  return [{ day: { lt: day } }, { day, hookId: { lt: hookId } }];
}

import { Injectable } from '@nestjs/common';
import { invalidField, isId, parseTime, rejectField } from '#contracts';
import type { TokenRequest } from '#hooks';
import type { Usage } from '#llm';
import { Batcher, Database, isDatabaseUnavailable, Routine, type Rows } from '#platform';
import { badCursor, Housekeeping, type Page, pageOf, rowsToRead } from '../../infra/index.js';
import { countUsageSql, TODAY, USAGE_KEPT_DAYS } from '../customers/customer-usage.store.js';
import { StatsBuffer } from '../stats/stats-buffer.js';
import { isKeyId, usageDto, type UsageDto, type UsageQuery } from './usage.dto.js';

const RECORDS_PER_BATCH = 1000;

type UsageRecord = Usage & { tenantId: string; hookId: string; customerId?: string; holdId?: string };

function tokensByCustomerSql(field: keyof Usage): string {
  return `SELECT (SELECT ref FROM customers WHERE tenant_id = "tenantId" AND id = "customerId"), "${field}"
    FROM jsonb_to_recordset(input) AS r ("tenantId" text, "customerId" text, "${field}" bigint)`;
}

export const recordUsage = new Routine<UsageRecord[], null>(
  'record_usage',
  `
BEGIN
  DELETE FROM token_holds WHERE id = ANY (ARRAY(SELECT value->>'holdId' FROM jsonb_array_elements(input)));
  INSERT INTO token_usage AS u (
    tenant_id, day, hook_id, calls, estimated_calls, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens)
  SELECT "tenantId", ${TODAY}, "hookId", count(*), count(*) FILTER (WHERE estimated), sum("inputTokens"),
    sum("outputTokens"), sum("cacheReadTokens"), sum("cacheWriteTokens")
  FROM jsonb_to_recordset(input) AS r (
    "tenantId" text, "hookId" text, estimated boolean, "inputTokens" bigint, "outputTokens" bigint,
    "cacheReadTokens" bigint, "cacheWriteTokens" bigint)
  WHERE (SELECT true FROM tenants WHERE id = r."tenantId") GROUP BY 1, 3 ORDER BY 1, 3
  ON CONFLICT (tenant_id, day, hook_id) DO UPDATE SET
    calls = u.calls + excluded.calls, estimated_calls = u.estimated_calls + excluded.estimated_calls,
    input_tokens = u.input_tokens + excluded.input_tokens, output_tokens = u.output_tokens + excluded.output_tokens,
    cache_read_tokens = u.cache_read_tokens + excluded.cache_read_tokens,
    cache_write_tokens = u.cache_write_tokens + excluded.cache_write_tokens;
  IF input @? '$[*].customerId' THEN
    ${countUsageSql('input_tokens', tokensByCustomerSql('inputTokens'))}
    ${countUsageSql('output_tokens', tokensByCustomerSql('outputTokens'))}
  END IF;
  RETURN NULL;
END`,
);

/** The tokens that each hook, agent and key has used, by day. The column `hookId` holds the id of any of them. */
@Injectable()
export class UsageStore {
  /** Concurrent calls of one agent would otherwise queue for its row, each with a connection. */
  private readonly records = new Batcher<UsageRecord, null>({
    run: (records) => recordUsage.call(this.database, records).then(() => records.map(() => null)),
    share: () => 1 / RECORDS_PER_BATCH,
    isShared: isDatabaseUnavailable,
  });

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

  /** Frees the hold in the same commit, so that no reader counts the call twice or not at all. */
  async record(tenantId: string, { hookId, customerId }: TokenRequest, usage: Usage, holdId?: string): Promise<void> {
    this.stats.countTokens(tenantId, usage);
    await this.records.add({ ...usage, tenantId, hookId, customerId, holdId });
  }

  @Housekeeping('expire token usage', { duty: 0.05 })
  async expire(): Promise<void> {
    await this.database.query(`DELETE FROM hookline.token_holds WHERE expires_at < now()`);
    await this.database.query(`DELETE FROM hookline.token_usage WHERE day < ${TODAY} - ${USAGE_KEPT_DAYS}`);
  }
}

function spenderOf({ hookId, agentId, keyId }: UsageQuery): string | undefined {
  if (keyId !== undefined && (hookId ?? agentId) !== undefined)
    rejectField('keyId', 'cannot go with hookId or agentId');
  if (keyId !== undefined && !isKeyId(keyId)) rejectField('keyId', "must be a key's id, which starts with key_");
  if (hookId !== undefined && agentId !== undefined) throw invalidField('agentId', 'give hookId or agentId, not both');
  if (hookId !== undefined && isId('agt', hookId)) rejectField('hookId', "is an agent's id; give it as agentId");
  if (agentId !== undefined && !isId('agt', agentId))
    rejectField('agentId', "must be an agent's id, which starts with agt_");
  return hookId ?? agentId ?? keyId;
}

function dayOf(time: string | undefined): Date | undefined {
  return time === undefined ? undefined : parseTime(time.slice(0, 10));
}

function after(cursor: string): Rows.Prisma.TokenUsageWhereInput[] {
  const [day, hookId] = [dayOf(cursor), cursor.slice(11)];
  if (!day || !(isId('hk', hookId) || isId('agt', hookId) || isKeyId(hookId))) throw badCursor();
  return [{ day: { lt: day } }, { day, hookId: { lt: hookId } }];
}

import { invalidField } from '#contracts';
import type { Rows, Settings } from '#platform';
import type { TenantDto, UpdateSettingsDto } from './tenants.dto.js';

// Retention and the token budget each have two values: the admin's, which is a ceiling, and the tenant's own. The
// lower one counts.

export type RetentionSettings = Pick<Settings, 'retentionDays' | 'maxRetentionDays'>;
type Retention = Pick<Rows.Tenant, 'retentionDays' | 'ownRetentionDays'>;
type Limits = Pick<TenantDto, 'retentionDays' | 'maxRetentionDays' | 'dailyTokenBudget' | 'maxDailyTokenBudget'>;

/** Of the tenant `t`. Null: no limit. */
export const TOKEN_BUDGET_SQL = 'least(t.own_daily_token_budget, t.daily_token_budget)';

/** As `retentionOf`, of the tenant `t`. */
export function retentionSql({ retentionDays, maxRetentionDays }: RetentionSettings): string {
  return `coalesce(least(t.own_retention_days, coalesce(t.retention_days, ${maxRetentionDays})), ${retentionDays})`;
}

export function retentionOf(row: Retention, settings: RetentionSettings): number {
  return least(row.ownRetentionDays, row.retentionDays ?? settings.maxRetentionDays) ?? settings.retentionDays;
}

export function limitsOf(row: Rows.Tenant, settings: RetentionSettings): Limits {
  return {
    retentionDays: retentionOf(row, settings),
    maxRetentionDays: row.retentionDays ?? settings.maxRetentionDays,
    dailyTokenBudget: least(row.ownDailyTokenBudget, row.dailyTokenBudget),
    maxDailyTokenBudget: least(row.dailyTokenBudget),
  };
}

/** The columns for a tenant's change of its own settings. Throws a Problem if it asks for more than a ceiling. */
export function ownColumns(request: UpdateSettingsDto, limits: Limits): Rows.Prisma.TenantUpdateInput {
  const { retentionDays, dailyTokenBudget, ...rest } = request;
  return {
    ...rest,
    ownRetentionDays: below('retentionDays', retentionDays, limits.maxRetentionDays),
    ownDailyTokenBudget: below('dailyTokenBudget', dailyTokenBudget, limits.maxDailyTokenBudget),
  };
}

/** The admin, acting as the tenant, gets the value that it asks for: it is the ceiling, with nothing lower. */
export function adminColumns(request: UpdateSettingsDto): Rows.Prisma.TenantUpdateInput {
  return {
    ...request,
    ...(request.retentionDays !== undefined && { ownRetentionDays: null }),
    ...(request.dailyTokenBudget !== undefined && { ownDailyTokenBudget: null }),
  };
}

/** A tenant that comes back up to the ceiling has no value of its own, and so follows the ceiling again. */
function below(field: string, value: number | null | undefined, ceiling: number | null): number | null | undefined {
  if (typeof value !== 'number' || ceiling === null || value < ceiling) return value;
  if (value === ceiling) return null;
  throw invalidField(field, `${field} must be at most ${ceiling}, the ceiling that the admin has set for this tenant`);
}

function least(...values: (number | bigint | null)[]): number | null {
  const given = values.filter((value) => value !== null).map(Number);
  return given.length > 0 ? Math.min(...given) : null;
}

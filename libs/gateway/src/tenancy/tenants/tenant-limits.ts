import { invalidField } from '#contracts';
import type { Rows, Settings } from '#platform';
import type { TenantDto, UpdateSettingsDto } from './tenants.dto.js';

// Retention and the token budget each have two values: the admin's, which is a ceiling, and the tenant's own. The
// lower one counts.

export type RetentionSettings = Pick<Settings, 'retentionDays' | 'maxRetentionDays'>;
type Retention = Pick<Rows.Tenant, 'retentionDays' | 'ownRetentionDays'>;
type Limits = Pick<TenantDto, 'retentionDays' | 'maxRetentionDays' | 'dailyTokenBudget' | 'maxDailyTokenBudget'>;

/** SQL for the daily token budget of the row `t` of `tenants`. Null: no limit. */
export const TOKEN_BUDGET_SQL = 'least(t.own_daily_token_budget, t.daily_token_budget)';

/** The same as `retentionOf`, in SQL, for the row `t` of `tenants`. */
export function retentionSql({ retentionDays, maxRetentionDays }: RetentionSettings): string {
  return `coalesce(least(t.own_retention_days, coalesce(t.retention_days, ${maxRetentionDays})), ${retentionDays})`;
}

export function retentionOf(row: Retention, settings: RetentionSettings): number {
  return least(row.ownRetentionDays, row.retentionDays ?? settings.maxRetentionDays) ?? settings.retentionDays;
}

export function effectiveLimits(row: Rows.Tenant, settings: RetentionSettings): Limits {
  return {
    retentionDays: retentionOf(row, settings),
    maxRetentionDays: row.retentionDays ?? settings.maxRetentionDays,
    dailyTokenBudget: least(row.ownDailyTokenBudget, row.dailyTokenBudget),
    maxDailyTokenBudget: least(row.dailyTokenBudget),
  };
}

/** The columns for a tenant's change of its own settings. Throws a Problem if it asks for more than a ceiling. */
export function tenantUpdate(request: UpdateSettingsDto, limits: Limits): Rows.Prisma.TenantUpdateInput {
  const { retentionDays, dailyTokenBudget, ...rest } = request;
  return {
    ...rest,
    ownRetentionDays: checkCeiling('retentionDays', retentionDays, limits.maxRetentionDays),
    ownDailyTokenBudget: checkCeiling('dailyTokenBudget', dailyTokenBudget, limits.maxDailyTokenBudget),
  };
}

/** The columns for the admin's change of a tenant's settings. It sets the ceiling and clears the tenant's own value. */
export function adminUpdate(request: UpdateSettingsDto): Rows.Prisma.TenantUpdateInput {
  return {
    ...request,
    ...(request.retentionDays !== undefined && { ownRetentionDays: null }),
    ...(request.dailyTokenBudget !== undefined && { ownDailyTokenBudget: null }),
  };
}

/**
 * Returns the value to store. One equal to the ceiling is stored as null, so that the tenant follows the ceiling again.
 */
function checkCeiling(
  field: string,
  value: number | null | undefined,
  ceiling: number | null,
): number | null | undefined {
  if (typeof value !== 'number' || ceiling === null || value < ceiling) return value;
  if (value === ceiling) return null;
  throw invalidField(field, `${field} must be at most ${ceiling}, the ceiling that the admin has set for this tenant`);
}

function least(...values: (number | bigint | null)[]): number | null {
  const given = values.filter((value) => value !== null).map(Number);
  return given.length > 0 ? Math.min(...given) : null;
}

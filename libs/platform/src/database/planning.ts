// How statements get plans that do not depend on statistics.
//
// PostgreSQL takes a tenant that its statistics do not know for one with no rows. Every index that starts with the
// tenant then seems as good as the right one, and a read by id may walk the tenant's whole history. So statements are
// planned without their parameters' values, and the columns that lead an index have a fixed `n_distinct`, set by a
// migration. A new tenant, type or session is then planned for as any other is.
//
// One rule follows. A partial index is used only if the statement's text implies its condition, so `status = 'pending'`
// must be written out in SQL. Prisma would send it as a parameter.

/** For every pooled session, and every routine. With only index scans, a plan for an empty table suits a full one. */
export const PLANNER_SETTINGS = {
  enable_seqscan: 'off',
  enable_bitmapscan: 'off',
  jit: 'off',
  plan_cache_mode: 'force_generic_plan',
};

/** Pieces of SQL, each with the value of its `?`. One without a `?` has true. Undefined and false leave a piece out. */
export type Conditions = Record<string, unknown>;

/** Joins the conditions that apply, and appends their parameters to `values`. */
export function allOf(conditions: Conditions, values: unknown[]): string {
  return Object.entries(conditions)
    .filter(([, value]) => value !== undefined && value !== false)
    .map(([text, value]) => text.replace('?', () => `$${values.push(value)}`))
    .join(' AND ');
}

/** The same conditions in a form that no index serves, where another condition's index is known to be better. */
export function unindexed(conditions: Conditions): Conditions {
  return Object.fromEntries(Object.entries(conditions).map(([text, value]) => [`(${text}) IS TRUE`, value]));
}

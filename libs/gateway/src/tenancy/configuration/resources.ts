// What the stores of hooks, connections, agents and the other resources of a configuration have in common.

import { invalidField, isId, Json, Problem } from '#contracts';

/** The limits of a field that holds a name, such as an agent's or a connection's. */
export const NAME_FIELD = { min: 1, max: 200, trim: true };

/** The table of a resource that has a name within its tenant, such as `transaction.prisma.hook`. */
interface NamedTable {
  count(query: { where: { tenantId: string; name?: string } }): Promise<number>;
}

interface ResourceName {
  /** As errors call it: "hook". */
  noun: string;
  tenantId: string;
  name: string;
}

/** Call it before a rename. Like `checkCanAdd`, it is free of races only inside `ConfigChangesStore.change`. */
export async function checkNameIsFree(table: NamedTable, { noun, tenantId, name }: ResourceName): Promise<void> {
  if ((await table.count({ where: { tenantId, name } })) === 0) return;
  const article = /^[aeiou]/.test(noun) ? 'an' : 'a';
  throw new Problem(
    'already_exists',
    `${article} ${noun} named ${JSON.stringify(name)} exists; change that one, or choose another name`,
  );
}

/** Before an insert: the name is free, and the tenant has fewer than `limit`. */
export async function checkCanAdd(table: NamedTable, naming: ResourceName & { limit: number }): Promise<void> {
  const { noun, tenantId, limit } = naming;
  await checkNameIsFree(table, naming);
  if ((await table.count({ where: { tenantId } })) < limit) return;
  throw new Problem('limit_reached', `a tenant may have ${limit} ${noun}s; delete one first`);
}

/** For a route that takes a name in place of the id. */
export function whereIdOrName(prefix: string, idOrName: string): { id: string } | { name: string } {
  return isId(prefix, idOrName) ? { id: idOrName } : { name: idOrName };
}

/** The versions that a request's `If-Match` names. Unset: it applies to any. */
export interface Precondition {
  ifMatch?: string[];
}

/** Enforces `If-Match`. A resource's version is the time of its last change. Call it inside the change. */
export function checkVersion({ ifMatch }: Precondition, noun: string, { updatedAt }: { updatedAt: Date | null }): void {
  const version = updatedAt?.toISOString();
  if (!ifMatch || (version && ifMatch.includes(version))) return;
  throw new Problem(
    'precondition_failed',
    `the ${noun} has changed since the version in If-Match, so nothing was saved; read it again, and repeat the change if it still applies`,
  );
}

export function nextRevision(): { revision: { increment: 1 }; updatedAt: Date } {
  return { revision: { increment: 1 }, updatedAt: new Date() };
}

export function changedFields<Spec extends object>(before: Spec, after: Spec): string[] {
  const fields = Object.keys(after) as (keyof Spec & string)[];
  return fields.filter((field) => !Json.of(before[field]).equals(Json.of(after[field])));
}

/** The fields of `after` that differ from `before`, with their values. */
export function pickChanged<Spec extends object>(before: Spec, after: Spec): Partial<Spec> {
  const fields = changedFields(before, after);
  return Object.fromEntries(Object.entries(after).filter(([field]) => fields.includes(field))) as Partial<Spec>;
}

export function checkKindUnchanged(
  noun: string,
  stored: { kind: string },
  { kind = stored.kind }: { kind?: string },
): void {
  if (kind !== stored.kind) throw invalidField('kind', `kind cannot be changed; make a new ${noun}`);
}

import { isId, Problem } from '#contracts';

/** The table of a resource that has a name within its tenant, such as `transaction.prisma.hook`. */
interface NamedTable {
  count(query: { where: { tenantId: string; name?: string } }): Promise<number>;
}

interface Naming {
  /** As errors call it: "hook". */
  noun: string;
  tenantId: string;
  name: string;
}

/** Before a rename. Like `checkCanAdd`, it holds only within a configuration change, which runs alone. */
export async function checkNameIsFree(table: NamedTable, { noun, tenantId, name }: Naming): Promise<void> {
  if ((await table.count({ where: { tenantId, name } })) === 0) return;
  const article = /^[aeiou]/.test(noun) ? 'an' : 'a';
  throw new Problem(
    'already_exists',
    `${article} ${noun} named ${JSON.stringify(name)} exists; change that one, or choose another name`,
  );
}

/** Before an insert: the name is free, and the tenant has fewer than `limit`. */
export async function checkCanAdd(table: NamedTable, naming: Naming & { limit: number }): Promise<void> {
  const { noun, tenantId, limit } = naming;
  await checkNameIsFree(table, naming);
  if ((await table.count({ where: { tenantId } })) < limit) return;
  throw new Problem('limit_reached', `a tenant may have ${limit} ${noun}s; delete one first`);
}

/** For a route that takes a name in place of the id. */
export function whereNamed(prefix: string, idOrName: string): { id: string } | { name: string } {
  return isId(prefix, idOrName) ? { id: idOrName } : { name: idOrName };
}

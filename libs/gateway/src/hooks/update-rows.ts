import type { Transaction } from '#platform';

/** Gives each row its own values in one statement, which Prisma cannot. All rows must have the same fields. */
export async function updateRows(transaction: Transaction, table: string, rows: { id: string }[]): Promise<void> {
  const records = rows.map((row) =>
    Object.fromEntries(Object.entries(row).map(([field, value]) => [columnOf(field), jsonOf(value)])),
  );
  const assignments = Object.keys(records[0] ?? {}).map((column) => `"${column}" = given."${column}"`);
  await transaction.query(
    `UPDATE ${table} stored SET ${assignments.join(', ')}
     FROM json_populate_recordset(NULL::${table}, $1::text::json) given WHERE stored.id = given.id`,
    [JSON.stringify(records)],
  );
}

function columnOf(field: string): string {
  return field.replaceAll(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

function jsonOf(value: unknown): unknown {
  return value instanceof Uint8Array ? `\\x${Buffer.from(value).toString('hex')}` : value;
}

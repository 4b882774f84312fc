import { query } from './postgres.js';

/** Every table of the product, from the catalogue, so that one added later is covered too. */
async function tablesOf(databaseUrl: string) {
  const rows = await query<{ name: string }>(
    databaseUrl,
    `SELECT format('%I.%I', schemaname, tablename) AS name FROM pg_tables WHERE schemaname LIKE 'hookline%' ORDER BY 1`,
  );
  return rows.map(({ name }) => name);
}

/** The tables in which a row holds one of these texts, in a column of text, JSON or bytes. */
export async function tablesHolding(databaseUrl: string, ...texts: (string | Buffer)[]) {
  const needles = texts.flatMap((text) => [
    Buffer.from(text).toString('hex'),
    ...(typeof text === 'string' ? [text] : []),
  ]);
  const searches = (await tablesOf(databaseUrl)).map(
    (table) => `SELECT '${table}' AS name WHERE EXISTS (
      SELECT FROM ${table} t, unnest($1::text[]) AS needle WHERE strpos(t::text, needle) > 0)`,
  );
  return (await query<{ name: string }>(databaseUrl, searches.join(' UNION ALL '), [needles])).map(({ name }) => name);
}

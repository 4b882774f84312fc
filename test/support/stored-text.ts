import pg from 'pg';

/** Every value in every table of a database, with bytes read as text: for showing that something is not kept. */
export async function storedText(databaseUrl: string) {
  const client = new pg.Client(databaseUrl);
  await client.connect();
  try {
    const tables = await client.query(
      `SELECT format('%I.%I', schemaname, tablename) AS name FROM pg_tables WHERE schemaname LIKE 'hookline%'`,
    );
    const values: unknown[] = [];
    for (const { name } of tables.rows)
      values.push((await client.query({ text: `SELECT * FROM ${name}`, rowMode: 'array' })).rows);
    return values
      .flat(2)
      .map((value) => (Buffer.isBuffer(value) ? value.toString() : JSON.stringify(value)))
      .join('\n');
  } finally {
    await client.end();
  }
}

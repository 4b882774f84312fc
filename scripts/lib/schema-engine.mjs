// Prisma's schema engine as WebAssembly. The native one is a download that offline machines cannot make.
import { readFileSync } from 'node:fs';
import { PrismaPg } from '@prisma/adapter-pg';
import { bindMigrationAwareSqlAdapterFactory, ColumnTypeEnum } from '@prisma/driver-adapter-utils';
import * as bindings from '@prisma/schema-engine-wasm/schema_engine_bg';
import pg from 'pg';

const CHAR = 18;
/** The adapter refuses two types that only the catalog uses, "char" and name[]; they read as text and text[]. */
const READ_AS = new Map([
  [CHAR, 25],
  [1003, 1009],
]);
const readAs = (oid) => READ_AS.get(oid) ?? oid;

async function loadEngine() {
  globalThis.PRISMA_WASM_PANIC_REGISTRY = { set_message: (message) => console.error(message) };
  const file = new URL('schema_engine_bg.wasm', import.meta.resolve('@prisma/schema-engine-wasm'));
  const { instance } = await WebAssembly.instantiate(readFileSync(file), { './schema_engine_bg.js': bindings });
  bindings.__wbg_set_wasm(instance.exports);
  instance.exports.__wbindgen_start();
}

/** For each result's rows, the positions of its "char" columns, which the engine must not be told are text. */
const charColumns = new WeakMap();

class CatalogPool extends pg.Pool {
  async query(config, values) {
    const types = config.types && { getTypeParser: (oid, format) => config.types.getTypeParser(readAs(oid), format) };
    const result = await super.query(types ? { ...config, types } : config, values);
    if (!result.fields) return result;
    charColumns.set(
      result.rows,
      result.fields.flatMap((field, position) => (field.dataTypeID === CHAR ? [position] : [])),
    );
    for (const field of result.fields) field.dataTypeID = readAs(field.dataTypeID);
    return result;
  }
}

class CatalogAdapterFactory extends PrismaPg {
  async connect() {
    const adapter = await super.connect();
    const queryRaw = adapter.queryRaw.bind(adapter);
    adapter.queryRaw = async (query) => {
      const result = await queryRaw(query);
      for (const position of charColumns.get(result.rows) ?? [])
        result.columnTypes[position] = ColumnTypeEnum.Character;
      return result;
    };
    return adapter;
  }
}

/** The SQL that takes a database to a Prisma schema, or undefined if it is there already. */
export async function sqlToReach(schemaFile, databaseUrl) {
  await loadEngine();
  const content = readFileSync(schemaFile, 'utf8');
  const files = [{ path: schemaFile, content }];
  const pool = new CatalogPool({ connectionString: databaseUrl });
  try {
    const adapter = bindMigrationAwareSqlAdapterFactory(new CatalogAdapterFactory(pool, { schema: 'hookline' }));
    const engine = await bindings.SchemaEngine.new({ datamodels: [[schemaFile, content]] }, () => {}, adapter);
    const { exitCode, stdout } = await engine.diff({
      from: { tag: 'schemaDatasource', files, configDir: '.' },
      to: { tag: 'schemaDatamodel', files },
      script: true,
      exitCode: true,
      filters: { externalTables: [], externalEnums: [] },
    });
    return exitCode === 0 ? undefined : stdout;
  } finally {
    await pool.end();
  }
}

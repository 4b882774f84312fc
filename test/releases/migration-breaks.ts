import type { Table } from '../../libs/platform/src/backup/catalog.js';

const NAME = String.raw`(?:"?hookline"?\.)?"?(\w+)"?`;
const HARMLESS = /^CREATE (?:TABLE|INDEX|SEQUENCE|TYPE) /;
/** These change only how the planner estimates. */
const STATISTICS =
  /^(?:SET LOCAL default_statistics_target = \d+|DO \$\$ BEGIN IF EXISTS \(SELECT FROM \S+\) THEN ANALYZE "\w+", END IF, END \$\$)$/;
const DROPS_PLAIN_INDEX = /^DROP INDEX ("\w+(?<!key)")$/;
const ON_TABLE = new RegExp(`^(?:ALTER TABLE|CREATE UNIQUE INDEX \\S+ ON) ${NAME} ?(.*)`);
const BLOCKS_DELETE = new RegExp(`REFERENCES ${NAME}(?!.*ON DELETE (?:CASCADE|SET NULL))\\b`);
const CONSTRAINED = /^(?:ADD CONSTRAINT \S+ (?:FOREIGN KEY|UNIQUE) )?\(([^)]*)\)/;

/** The statements under which a release with these tables might fail. One of an unknown form counts too. */
export function migrationBreaks(sql: string, tables: Table[]): string[] {
  const statements = sql
    .replace(/'[^']*'|--.*/g, (token) => (token.startsWith("'") ? "''" : ''))
    .replace(/\$\$.*?\$\$/gs, (block) => block.replaceAll(';', ','))
    .split(';')
    .map((statement) => statement.replace(/\s+/g, ' ').trim());
  const rebuildsIndex = (statement: string) =>
    statements.some((other) => other.startsWith(`CREATE INDEX ${DROPS_PLAIN_INDEX.exec(statement)?.[1]} `));
  return statements.filter(
    (statement) => statement !== '' && !onlyAdds(statement, tables) && !rebuildsIndex(statement),
  );
}

function onlyAdds(statement: string, tables: Table[]): boolean {
  const released = (name?: string) => tables.find((table) => table.name === name);
  if (released(BLOCKS_DELETE.exec(statement)?.[1])) return false;
  if (HARMLESS.test(statement) || STATISTICS.test(statement)) return true;
  const [, name, changes] = ON_TABLE.exec(statement) ?? [];
  if (changes === undefined) return false;
  const table = released(name);
  return !table || changes.split(/, (?=[A-Z]{3})/).every((change) => spares(table, change));
}

/** Whether rows can still be written by a release that knows only these columns. */
function spares({ columns }: Table, change: string): boolean {
  if (change.startsWith('ADD COLUMN ')) return !change.includes('NOT NULL') || change.includes(' DEFAULT ');
  if (/^ALTER COLUMN \S+ SET \(n_distinct = [-\d.]+\)$/.test(change)) return true;
  const constrained = CONSTRAINED.exec(change)?.[1]?.match(/\w+/g);
  // A constraint passes a row that is null in one of its columns.
  return constrained ? constrained.some((column) => !columns.includes(column)) : change.startsWith('SET (');
}

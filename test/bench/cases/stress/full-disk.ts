import { query, startPostgres } from '../../../support/postgres.js';
import { canFillDisk, fillDisk, smallDisk } from '../../../support/small-disk.js';
import { throughOutage } from '../../database-outage.js';
import type { Case } from '../../figures.js';

/** The database's tables run out of room for a while. */
export const fullDisk: Case = async (rig) => {
  if (!canFillDisk()) return [];
  const postgres = await startPostgres({}, await smallDisk());
  await rig.moveTo({ url: postgres.url, close: () => postgres.remove() });
  // A new segment of the write-ahead log outlasts the case. Without one the server may crash, and nothing here restarts it.
  await query(postgres.url, 'SELECT pg_switch_wal()');
  return throughOutage(rig, 'disk is full', () => fillDisk(postgres.dataDir));
};

import { startDatabaseAddress } from '../../../support/database-address.js';
import { startPostgres } from '../../../support/postgres.js';
import { canMakeStandby, startStandby } from '../../../support/standby.js';
import { throughOutage } from '../../database-outage.js';
import type { Case } from '../../figures.js';

/** The database's address leads to a standby for a while. When it leads back, no connection is cut. */
export const standby: Case = async (rig) => {
  if (!canMakeStandby()) return [];
  const primary = await startPostgres();
  const replica = await startStandby(primary);
  const address = await startDatabaseAddress(primary);
  await rig.moveTo({
    url: address.url,
    close: () => {
      address.close();
      return Promise.all([replica.remove(), primary.remove()]);
    },
  });
  return throughOutage(rig, 'read-only', async () => {
    address.leadTo(replica);
    address.cut();
    return () => address.leadTo(primary);
  });
};

import { Monitor, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { usePages } from '../../api/queries.js';
import { Can } from '../../shell/me.js';
import { Button, Empty, Page, TableCard, Time } from '../../ui/index.js';
import { PairingDialog } from './pairing-dialog.js';
import { platformName, DeviceStatus } from './device-parts.js';

const REFRESH_MS = 5000;

export function DeviceList(): ReactNode {
  const pages = usePages('/v1/devices', {}, { everyMs: REFRESH_MS });
  const [pairing, setPairing] = useState(false);
  const closePairing = (): void => {
    setPairing(false);
    pages.refetch();
  };
  return (
    <Page
      title="Devices"
      description="Computers that share what their users choose, and run the tools that they allow."
      actions={
        <Can scope="manage">
          <Button variant="primary" icon={Plus} onClick={() => setPairing(true)}>
            Pair a device
          </Button>
        </Can>
      }
    >
      <TableCard
        label="Devices"
        pages={pages}
        to={({ id }) => `/devices/${id}`}
        empty={
          <Empty title="No devices yet" icon={Monitor}>
            Get a pairing code, and give it to <code>hookline desktop</code> on the computer.
          </Empty>
        }
        columns={[
          { title: 'Name', grow: true, cell: ({ name }) => name },
          { title: 'Status', cell: (device) => <DeviceStatus device={device} /> },
          { title: 'System', secondary: true, cell: ({ platform }) => platformName(platform) },
          { title: 'Context sources', secondary: true, right: true, cell: ({ sources }) => sources.length },
          { title: 'Tools', secondary: true, right: true, cell: ({ tools }) => tools.length },
          { title: 'Last seen', cell: ({ online, lastSeenAt }) => (online ? 'now' : <Time value={lastSeenAt} />) },
        ]}
      />
      {pairing && <PairingDialog onClose={closePairing} />}
    </Page>
  );
}

import { Pencil, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link, useNavigate, useParams } from 'react-router';
import type { Schemas } from '#sdk';
import { call } from '../../api/client.js';
import { useGet } from '../../api/queries.js';
import { SchemaDialog } from '../../schema-form/index.js';
import { Can } from '../../shell/me.js';
import { Badge, Button, Card, Confirm, Facts, Id, Loaded, Page, Time } from '../../ui/index.js';
import { History, LiveContext } from './context.js';
import { platformName, Presence } from './presence.js';

type Device = Schemas['Device'];

const EVERY_MS = 3000;

export function DevicePage(): ReactNode {
  const { id = '' } = useParams();
  const query = useGet('/v1/devices/{id}', { path: { id } }, { everyMs: EVERY_MS });
  const { data } = query;
  return (
    <Page
      title={data?.name ?? 'Device'}
      back={{ to: '/devices', label: 'Devices' }}
      badges={data && <Presence device={data} />}
      actions={
        data && (
          <Can scope="manage">
            <Actions device={data} />
          </Can>
        )
      }
    >
      <Loaded query={query}>
        {(device) => (
          <div className="split">
            <div className="stack">
              <LiveContext id={id} />
              <History id={id} />
            </div>
            <About device={device} />
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function About({ device }: { device: Device }): ReactNode {
  const { id, platform, version, online, lastSeenAt, createdAt, tools, unavailable } = device;
  return (
    <div className="stack">
      <Card title="Details">
        <Facts
          facts={{
            ID: <Id value={id} />,
            System: platformName(platform),
            Version: version,
            'Last seen': online ? 'now' : <Time value={lastSeenAt} />,
            'First seen': <Time value={createdAt} />,
            Events: <Link to={`/events?sessionKey=${encodeURIComponent(`device:${id}`)}`}>In its session</Link>,
          }}
        />
      </Card>
      {Object.keys(unavailable).length > 0 && (
        <Card title="Parts that do not work">
          <Facts facts={unavailable} />
        </Card>
      )}
      <Card title="Allowed tools" description="Only its user can change these.">
        {tools.length === 0 && (
          <p className="muted">
            None. The flags of <code>hookline desktop</code> allow them.
          </p>
        )}
        {tools.map(({ name, description, readOnly }) => (
          <details key={name} className="device-tool">
            <summary>
              <code>{name}</code> {readOnly && <Badge>read-only</Badge>}
            </summary>
            <p className="muted">{description}</p>
          </details>
        ))}
      </Card>
    </div>
  );
}

function Actions({ device }: { device: Device }): ReactNode {
  const navigate = useNavigate();
  const params = { path: { id: device.id } };
  const [renaming, setRenaming] = useState(false);
  return (
    <>
      <Button icon={Pencil} onClick={() => setRenaming(true)}>
        Rename
      </Button>
      <Confirm
        label="Remove"
        title={`Remove ${device.name}?`}
        icon={Trash2}
        act={() => call('delete', '/v1/devices/{id}', { params })}
        done="Removed"
        onDone={() => navigate('/devices', { replace: true })}
      >
        It is disconnected and its context is erased, with its events. A key that pairing made is revoked with its last
        device.
      </Confirm>
      {renaming && (
        <SchemaDialog
          title="Rename the device"
          schema="UpdateDevice"
          stored={device}
          order={['name']}
          fields={{ name: { hint: 'Leave it empty for the name that the device gives itself.' } }}
          save={(body) => call('patch', '/v1/devices/{id}', { params, body })}
          done="Renamed"
          onClose={() => setRenaming(false)}
        />
      )}
    </>
  );
}

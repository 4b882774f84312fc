import { EyeOff, Pencil, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useNavigate, useParams } from 'react-router';
import type { Schemas } from '#sdk';
import { call } from '../../api/client.js';
import { exactText } from '../../api/exact.js';
import { useGet, usePages } from '../../api/queries.js';
import { SchemaButton } from '../../schema-form/index.js';
import { Can } from '../../shell/me.js';
import {
  Badge,
  Callout,
  Card,
  Code,
  ConfirmButton,
  Empty,
  FactsCard,
  Id,
  Loaded,
  Page,
  Paged,
  Status,
  Time,
} from '../../ui/index.js';
import { DeviceStatus, platformName } from './device-parts.js';

type Device = Schemas['Device'];

const REFRESH_MS = 3000;

export function DevicePage(): ReactNode {
  const { id = '' } = useParams();
  const query = useGet('/v1/devices/{id}', { path: { id } }, { everyMs: REFRESH_MS });
  const { data } = query;
  return (
    <Page
      title={data?.name ?? 'Device'}
      back={{ to: '/devices', label: 'Devices' }}
      badges={data && <DeviceStatus device={data} />}
      actions={data && <Actions device={data} />}
    >
      <Loaded query={query}>
        {(device) => (
          <div className="split">
            <div className="stack">
              <LiveContext id={id} />
              <ContextHistory id={id} />
            </div>
            <DeviceDetails device={device} />
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function DeviceDetails({ device }: { device: Device }): ReactNode {
  const { id, platform, version, online, lastSeenAt, createdAt, tools, unavailable } = device;
  return (
    <div className="stack">
      <FactsCard
        facts={{
          ID: <Id value={id} />,
          System: platformName(platform),
          Version: version,
          'Last seen': online ? 'now' : <Time value={lastSeenAt} />,
          'First seen': <Time value={createdAt} />,
          Events: <Link to={`/events?sessionKey=${encodeURIComponent(`device:${id}`)}`}>In its session</Link>,
        }}
      />
      {Object.keys(unavailable).length > 0 && <FactsCard title="Parts that do not work" facts={unavailable} />}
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
  return (
    <Can scope="manage">
      <SchemaButton
        label="Rename"
        icon={Pencil}
        title="Rename the device"
        schema="UpdateDevice"
        stored={device}
        order={['name']}
        fields={{ name: { hint: 'Leave it empty for the name that the device gives itself.' } }}
        save={(body) => call('patch', '/v1/devices/{id}', { params, body })}
        done="Renamed"
      />
      <ConfirmButton
        label="Remove"
        title={`Remove ${device.name}?`}
        icon={Trash2}
        act={() => call('delete', '/v1/devices/{id}', { params })}
        done="Removed"
        onDone={() => navigate('/devices', { replace: true })}
      >
        It is disconnected and its context is erased, with its events. A key that pairing made is revoked with its last
        device.
      </ConfirmButton>
    </Can>
  );
}

type Source = Schemas['SourceContext'];

const CONTEXT_REFRESH_MS = 1500;
const HISTORY_REFRESH_MS = 5000;
const HISTORY_PAGE_SIZE = 10;

function LiveContext({ id }: { id: string }): ReactNode {
  const query = useGet('/v1/devices/{id}/context', { path: { id } }, { everyMs: CONTEXT_REFRESH_MS });
  return (
    <Loaded query={query}>
      {({ sources, stale, paused, lastSeenAt, prompt }) => (
        <>
          <Card flush title="Context" description="What it shares, as the hooks left it.">
            {stale && (
              <Callout tone="warning">
                The device is offline, so this is what it last sent. It was last seen <Time value={lastSeenAt} />.
              </Callout>
            )}
            {paused && <Callout tone="warning">Its user has paused sharing and tools.</Callout>}
            {sources.length === 0 && (
              <Empty title="Nothing is shared" icon={EyeOff}>
                Its user chooses what to share, as with <code>--watch desktop</code>.
              </Empty>
            )}
            {/* Withheld sources of one kind have the same id. */}
            {sources.map((source, at) => (
              <SourceEntry key={source.withheld ? at : source.id} source={source} stale={stale} open />
            ))}
          </Card>
          {prompt && (
            <Card title="What a run is told" description="Added to the prompt of a run that names this device.">
              <Code label="prompt text" text={prompt} />
            </Card>
          )}
        </>
      )}
    </Loaded>
  );
}

function ContextHistory({ id }: { id: string }): ReactNode {
  const params = { path: { id }, query: { limit: HISTORY_PAGE_SIZE } };
  const pages = usePages('/v1/devices/{id}/context/history', params, { everyMs: HISTORY_REFRESH_MS });
  return (
    <Card flush title="History">
      <Paged pages={pages} empty={<p className="card-body muted">Changes of its context will show here.</p>}>
        {(changes) =>
          changes.map((change) => (
            <SourceEntry key={change.eventId} source={change}>
              <Link to={`/events/${change.eventId}`}>See its event</Link>
            </SourceEntry>
          ))
        }
      </Paged>
    </Card>
  );
}

function SourceEntry(props: { source: Source; stale?: boolean; open?: boolean; children?: ReactNode }): ReactNode {
  const { source, stale, open, children } = props;
  const { id, state, error, withheld, changedAt, data } = source;
  return (
    <details className="device-source" open={open}>
      <summary>
        <code>{id}</code> <Status value={state} /> {stale && <Status value="stale" />}{' '}
        {withheld && <Badge tone="warning">withheld</Badge>}
        <span className="muted">
          <Time value={changedAt} />
        </span>
      </summary>
      <div className="stack">
        {error && <p className="field-error">{error}</p>}
        {withheld && <p className="muted">The hooks did not let this change through, so no run sees it.</p>}
        {data != null && <Code json label={`context of ${id}`} text={exactText(source, 'data') ?? ''} />}
        {data == null && !error && !withheld && <p className="muted">It has sent nothing.</p>}
        {children}
      </div>
    </details>
  );
}

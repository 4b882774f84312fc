import { EyeOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Schemas } from '#sdk';
import { exactText } from '../../api/exact.js';
import { useGet, usePages } from '../../api/queries.js';
import { Badge, Callout, Card, Code, Empty, Loaded, Paged, Status, Time } from '../../ui/index.js';

type Source = Schemas['SourceContext'];

const LIVE_MS = 1500;
const HISTORY_MS = 5000;
const HISTORY_PAGE = 10;

export function LiveContext({ id }: { id: string }): ReactNode {
  const query = useGet('/v1/devices/{id}/context', { path: { id } }, { everyMs: LIVE_MS });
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

export function History({ id }: { id: string }): ReactNode {
  const params = { path: { id }, query: { limit: HISTORY_PAGE } };
  const pages = usePages('/v1/devices/{id}/context/history', params, { everyMs: HISTORY_MS });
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

import { Pause, Play, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useNavigate, useParams } from 'react-router';
import type { Schemas } from '#sdk';
import { call } from '../api/client.js';
import { useGet } from '../api/queries.js';
import { EnableButton } from '../shared/resource-actions.js';
import { RotateSecretButton } from '../shared/rotate-secret.js';
import {
  ActionButton,
  Callout,
  Card,
  ConfirmButton,
  DescriptionList,
  formatCount,
  Id,
  Loaded,
  Snippets,
  Time,
} from '../ui/index.js';
import { type Endpoint, explain, REFRESH_MS, useCustomer, useEndpointParams } from './customer.js';
import { Deliveries } from './deliveries.js';
import { EditEndpoint } from './endpoint-form.js';
import { EndpointStatus, Heading } from './parts.js';
import { SendTest } from './sends.js';
import { verifyingSnippets } from './snippets.js';
import { describeEvents } from './subscriptions.js';

type Props = { endpoint: Endpoint };

const ROUTE = '/v1/customers/{id}/endpoints/{endpointId}';

export function EndpointPage(): ReactNode {
  const { endpointId = '' } = useParams();
  const { canWrite } = useCustomer();
  const query = useGet(ROUTE, useEndpointParams(endpointId), { everyMs: REFRESH_MS });
  const shown = query.data;
  return (
    <>
      <Heading
        title={shown?.url ?? 'Endpoint'}
        description={shown?.description}
        back={{ to: '/endpoints', label: 'All endpoints' }}
        badge={shown && <EndpointStatus endpoint={shown} />}
        actions={
          canWrite &&
          shown && (
            <>
              <SendTest endpoint={shown} />
              <EditEndpoint endpoint={shown} />
              <Switches endpoint={shown} />
            </>
          )
        }
      />
      <Loaded query={query}>
        {(endpoint) => (
          <>
            <Trouble endpoint={endpoint} />
            <Deliveries endpoint={endpoint} />
            <div className="split">
              <Signature endpoint={endpoint} />
              <Details endpoint={endpoint} />
            </div>
          </>
        )}
      </Loaded>
    </>
  );
}

function Switches({ endpoint: { id, enabled, paused } }: Props): ReactNode {
  const params = useEndpointParams(id);
  const patch = (body: Schemas['UpdateEndpoint']): Promise<unknown> => call('patch', ROUTE, { params, body });
  return (
    <>
      {enabled && (
        <ActionButton
          icon={paused ? Play : Pause}
          act={() => patch({ paused: !paused })}
          done={paused ? 'Endpoint resumed' : 'Endpoint paused'}
        >
          {paused ? 'Resume' : 'Pause'}
        </ActionButton>
      )}
      <EnableButton noun="endpoint" resource={{ name: 'this endpoint', enabled }} patch={patch}>
        It will miss the events that happen meanwhile. To keep them for later, pause it instead.
      </EnableButton>
    </>
  );
}

/** Why events are not arriving, and what to do about it. */
function Trouble({ endpoint: { enabled, paused, disabledReason, health } }: Props): ReactNode {
  const { canWrite } = useCustomer();
  if (!enabled)
    return (
      <Callout tone={disabledReason ? 'danger' : 'warning'}>
        <strong>
          This endpoint {disabledReason ? 'was disabled automatically' : 'is disabled'}, and gets no events.
        </strong>
        <p>
          {disabledReason && `${explain(disabledReason)} `}
          {canWrite && 'Once it works, enable it, and use Replay to get the events that it missed.'}
        </p>
      </Callout>
    );
  if (paused)
    return <Callout tone="warning">This endpoint is paused. Its events are kept, and sent when it is resumed.</Callout>;
  return (
    health.failingSince && (
      <Callout tone="warning">
        <strong>
          Every attempt has failed since <Time exact value={health.failingSince} />.
        </strong>
        {health.lastError && <p>{explain(health.lastError)}</p>}
      </Callout>
    )
  );
}

function Signature({ endpoint }: Props): ReactNode {
  const params = useEndpointParams(endpoint.id);
  const rotate = (body: Schemas['RotateSecret']): Promise<Schemas['RotatedSecret']> =>
    call('post', `${ROUTE}/rotate-secret`, { params, body });
  return (
    <Card
      title="Verify the signature"
      description="Anyone can post to your URL, so check each request. They are signed by the Standard Webhooks scheme."
      actions={useCustomer().canWrite && <RotateSecretButton rotate={rotate} />}
    >
      <Snippets label="that verifies a request" snippets={verifyingSnippets(endpoint)} />
      <p className="muted">
        {!endpoint.publicKey && (
          <>
            Put the signing secret in <code>WEBHOOK_SECRET</code>. If it is lost, rotate it.{' '}
          </>
        )}
        Answer with a 2xx status, or the event is sent again. An event can come twice, and has the same <code>id</code>{' '}
        each time.
      </p>
    </Card>
  );
}

function Details({ endpoint }: Props): ReactNode {
  const { id, events, filter, ordered, rateLimit, headers, publicKey, oauth2, tls, health, createdAt } = endpoint;
  const { canWrite } = useCustomer();
  return (
    <Card title="Details">
      <DescriptionList
        facts={{
          ID: <Id value={id} />,
          Events: describeEvents(events),
          Filter: filter && <code>{filter}</code>,
          'Filter error': filter && health.filterError && explain(health.filterError),
          Order: ordered && 'Kept',
          'Rate limit': rateLimit && `${rateLimit} a second`,
          Headers: Object.keys(headers).join(', ') || null,
          Signature: publicKey ? 'Ed25519' : 'Shared secret',
          'Public key': publicKey && <Id value={publicKey} />,
          'OAuth 2': oauth2?.tokenUrl,
          Certificates:
            tls && [tls.cert && 'Client certificate', tls.ca && 'Private authority'].filter(Boolean).join(', '),
          Attempts: `${formatCount(health.successes)} succeeded, ${formatCount(health.failures)} failed`,
          Added: <Time exact value={createdAt} />,
        }}
      />
      {canWrite && (
        <div className="row">
          <DeleteEndpoint endpoint={endpoint} />
        </div>
      )}
    </Card>
  );
}

function DeleteEndpoint({ endpoint }: Props): ReactNode {
  const params = useEndpointParams(endpoint.id);
  const { base } = useCustomer();
  const navigate = useNavigate();
  return (
    <ConfirmButton
      label="Delete endpoint"
      submit="Delete"
      icon={Trash2}
      title="Delete this endpoint?"
      act={() => call('delete', ROUTE, { params })}
      done="Endpoint deleted"
      onDone={() => navigate(`${base}/endpoints`, { replace: true })}
    >
      Nothing more is sent to {endpoint.url}, and its waiting deliveries are cancelled. This cannot be undone.
    </ConfirmButton>
  );
}

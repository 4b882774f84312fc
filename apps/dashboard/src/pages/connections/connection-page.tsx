import { Activity } from 'lucide-react';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { useGet } from '../../api/queries.js';
import { KeyedSnippets } from '../../shared/keyed-snippets.js';
import { Can } from '../../shell/me.js';
import {
  Badge,
  Callout,
  Card,
  DescriptionList,
  FactsCard,
  Id,
  LinkButton,
  Loaded,
  Page,
  Time,
} from '../../ui/index.js';
import { BaseUrl, type Connection, ConnectionActions } from './connection-parts.js';
import { isProxyKind, proxySnippets, type ProxyTarget, proxyUrl } from './proxy-snippets.js';

/** A key's name has at most 200 characters. */
const NAME_IN_KEY = /^.{0,90}/su;

export function ConnectionPage(): ReactNode {
  const { id = '' } = useParams();
  const query = useGet('/v1/connections/{id}', { path: { id } });
  const connection = query.data;
  const actions = connection && (
    <Can scope="manage">
      <ConnectionActions connection={connection} />
    </Can>
  );
  return (
    <Page
      title={connection?.name ?? 'Connection'}
      back={{ to: '/connections', label: 'Connections' }}
      badges={connection && <Badge>{connection.kind}</Badge>}
      actions={actions}
    >
      <Loaded query={query}>
        {(found) =>
          isProxyKind(found.kind) ? (
            <div className="split">
              <ProxyCard key={found.id} name={found.name} kind={found.kind} />
              <div className="stack">
                <Details connection={found} />
                <OptionalHeaders />
              </div>
            </div>
          ) : (
            <Details connection={found} />
          )
        }
      </Loaded>
    </Page>
  );
}

function ProxyCard(target: ProxyTarget): ReactNode {
  const { name, kind } = target;
  const url = proxyUrl(location.origin, target);
  // The proxies put the name into each event's metadata, and a search reads that as it is written.
  const traffic = `/events?text=${encodeURIComponent(`"connection":${JSON.stringify(name)}`)}`;
  return (
    <Card
      title={kind === 'mcp' ? 'Point an MCP client at it' : 'Point an app at it'}
      description={
        kind === 'mcp'
          ? 'Change the URL and the key. Tool calls and their results then pass your hooks.'
          : 'Change the base URL and the key. Messages, answers and tool calls then pass your hooks.'
      }
      actions={
        <LinkButton icon={Activity} to={traffic}>
          See its traffic
        </LinkButton>
      }
    >
      {url ? (
        <>
          <KeyedSnippets
            label="that uses the proxy"
            keyName={`proxy for ${NAME_IN_KEY.exec(name)?.[0]}`}
            scope="proxy"
            snippets={(apiKey) => proxySnippets(url, target, apiKey)}
          />
          <p className="muted">
            Such a key works for each of this tenant's connections, whose own keys stay in Hookline. The URL has the
            connection's name, so it changes if you rename the connection.
          </p>
        </>
      ) : (
        <Callout tone="warning">This name cannot be part of a URL. Rename the connection to use the proxy.</Callout>
      )}
    </Card>
  );
}

function Details({ connection }: { connection: Connection }): ReactNode {
  const { id, apiKey, createdAt, updatedAt } = connection;
  return (
    <FactsCard
      facts={{
        ID: <Id value={id} />,
        Address: <BaseUrl connection={connection} />,
        'API key': apiKey ? 'Stored' : 'None',
        Created: <Time exact value={createdAt} />,
        Changed: <Time exact value={updatedAt} />,
      }}
    />
  );
}

function OptionalHeaders(): ReactNode {
  return (
    <Card title="Optional headers" description="A client may add these to its requests.">
      <DescriptionList
        facts={{
          'Hookline-Session': 'Your own key for the conversation.',
          'Hookline-User': 'The user, for memory and erasure.',
          'Hookline-Customer': 'The customer whose traffic it is.',
        }}
      />
    </Card>
  );
}

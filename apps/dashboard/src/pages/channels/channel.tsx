import { Power, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useNavigate, useParams } from 'react-router';
import { call } from '../../api/client.js';
import { useAction, useGet } from '../../api/queries.js';
import { EditButton } from '../../schema-form/index.js';
import { Can } from '../../shell/me.js';
import { Button, Callout, Card, Code, Confirm, Facts, Id, Loaded, Page, sentence, Time } from '../../ui/index.js';
import { TestButton } from '../connections/test-button.js';
import { ChannelAgent, botOf, type Channel, CHANNEL_FORM, ChannelStatus, REFRESH } from './channel-parts.js';
import { Incoming, Outgoing } from './traffic.js';

export function ChannelPage(): ReactNode {
  const { id = '' } = useParams();
  const query = useGet('/v1/channels/{id}', { path: { id } }, REFRESH);
  const { data } = query;
  return (
    <Page
      title={data?.name ?? 'Channel'}
      back={{ to: '/channels', label: 'Channels' }}
      badges={data && <ChannelStatus channel={data} />}
      actions={data && <Actions channel={data} />}
    >
      <Loaded query={query}>
        {(channel) => (
          <>
            <Warnings channel={channel} />
            <div className="split">
              <div className="stack">
                <Address channel={channel} />
                <Incoming channel={channel} />
                <Outgoing channel={channel} />
              </div>
              <Details channel={channel} />
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Actions({ channel }: { channel: Channel }): ReactNode {
  const navigate = useNavigate();
  const { id, name, enabled } = channel;
  const params = { path: { id } };
  const setEnabled = (on: boolean): Promise<unknown> =>
    call('patch', '/v1/channels/{id}', { params, body: { enabled: on } });
  const enable = useAction(() => setEnabled(true), { done: 'Channel enabled' });
  return (
    <Can scope="manage">
      <TestButton name={name} test={() => call('post', '/v1/channels/{id}/test', { params })} />
      <EditButton
        {...CHANNEL_FORM}
        stored={channel}
        save={(body) => call('patch', '/v1/channels/{id}', { params, body })}
      />
      {enabled ? (
        <Confirm
          label="Disable"
          icon={Power}
          title={`Disable ${name}?`}
          done="Channel disabled"
          act={() => setEnabled(false)}
        >
          The bot stops answering. Messages that people send it meanwhile are dropped, and never answered.
        </Confirm>
      ) : (
        <Button icon={Power} busy={enable.isPending} onClick={() => enable.mutate()}>
          Enable
        </Button>
      )}
      <Confirm
        label="Delete"
        icon={Trash2}
        title={`Delete ${name}?`}
        done="Channel deleted"
        act={() => call('delete', '/v1/channels/{id}', { params })}
        onDone={() => navigate('/channels', { replace: true })}
      >
        The bot stops answering, and what it has yet to send is cancelled.
      </Confirm>
    </Can>
  );
}

function Warnings({ channel: { state } }: { channel: Channel }): ReactNode {
  return (
    <>
      {state.lastError && (
        <Callout tone={state.connected ? 'warning' : 'danger'}>
          <strong>
            Last error
            {state.lastErrorAt && (
              <>
                , <Time value={state.lastErrorAt} />
              </>
            )}
            :
          </strong>{' '}
          {sentence(state.lastError)}
        </Callout>
      )}
      {!state.verified && (
        <Callout tone="warning">
          This channel has no secret, so whoever knows its address can write in any user's name. Set one here and on the
          platform.
        </Callout>
      )}
    </>
  );
}

function Address({ channel: { state, config } }: { channel: Channel }): ReactNode {
  if (state.path === null) return null;
  const { publicUrl } = config as { publicUrl?: string };
  const origin = state.transport === 'socket' ? location.origin.replace(/^http/, 'ws') : location.origin;
  const task =
    state.transport === 'socket'
      ? 'Give this to the platform as its reverse WebSocket, with the same access token.'
      : 'Have the platform post its reports here.';
  const description = publicUrl
    ? 'Hookline registers this with the platform itself.'
    : `${task} Change the host if it reaches Hookline by another.`;
  return (
    <Card title="Address for the platform" description={description}>
      <Code label="address" text={(publicUrl?.replace(/\/$/, '') ?? origin) + state.path} />
    </Card>
  );
}

function Details({ channel }: { channel: Channel }): ReactNode {
  const { id, kind, state, owners, admins, toolsFor, rateLimit, createdAt } = channel;
  return (
    <Card title="Details">
      <Facts
        facts={{
          ID: <Id value={id} />,
          Platform: kind,
          Transport: state.transport,
          Bot: botOf(channel),
          Agent: <ChannelAgent channel={channel} />,
          Owners: owners.length > 0 && owners.join(', '),
          Admins: admins.length > 0 && admins.join(', '),
          'Tools with side effects': toolsFor === 'everyone' ? 'For everyone' : 'For listed senders',
          'Rate limit': rateLimit === null ? "The platform's usual" : `${rateLimit} a second`,
          Created: <Time value={createdAt} exact />,
        }}
      />
    </Card>
  );
}

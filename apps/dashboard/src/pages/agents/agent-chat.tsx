import { SquarePen } from 'lucide-react';
import { type ReactNode, useEffect, useMemo } from 'react';
import { Link, Navigate, useLocation, useNavigate } from 'react-router';
import type { Schemas } from '#sdk';
import { useGet, usePages } from '../../api/queries.js';
import { Chat, useKept } from '../../chat/index.js';
import { useCan } from '../../shell/me.js';
import { Button, Choices, Loaded, TextFilter, useFilters } from '../../ui/index.js';
import { EarlierChats } from './earlier-chats.js';
import { type ChatAddress, newSessionKey, queryOf, rememberChat } from './recent-chats.js';
import { useRunRights } from './run-rights.js';
import { ALL } from './section.js';

const TURNS_AT_A_TIME = 10;

type Props = { agent: Schemas['Agent'] };

/** The address names the chat. One that does not leads to the chat that this tab had open last. */
export function AgentChat({ agent }: Props): ReactNode {
  const { session, user, device } = useFilters('session', 'user', 'device').values;
  const { state } = useLocation();
  const [last, setLast] = useKept<ChatAddress>(`chat:${agent.id}`);
  const fresh = useMemo(() => newSessionKey(), []);
  useEffect(() => {
    if (!session) return;
    setLast({ session, user, device });
    rememberChat({ session, user, device });
  }, [session, user, device, setLast]);
  if (session) return <OpenChat agent={agent} sessionKey={session} />;
  const chat = last && !user && !device ? last : { session: fresh, user, device };
  return <Navigate to={queryOf(chat)} state={state} replace />;
}

function OpenChat({ agent, sessionKey }: Props & { sessionKey: string }): ReactNode {
  const navigate = useNavigate();
  const filters = useFilters('user', 'device');
  const { user, device } = filters.values;
  const runs = usePages('/v1/runs', { query: { sessionKey, limit: TURNS_AT_A_TIME } });
  const canApprove = useCan('approve');
  const rightsOver = useRunRights();
  // Only such a key may give a run a device that is not its own.
  const devices = useGet('/v1/devices', ALL, { enabled: useCan('manage') }).data?.items ?? [];
  const startAnew = (): void => void navigate(queryOf({ session: newSessionKey(), user, device }));
  const more = runs.more && (
    <Button small variant="ghost" busy={runs.isFetchingMore} onClick={runs.more}>
      Show earlier messages
    </Button>
  );
  return (
    <section className="card agent-chat" aria-label="Chat">
      <div className="filters">
        {agent.memory && <TextFilter key={sessionKey} filters={filters} name="user" label="User id, for memory" />}
        {(devices.length > 0 || device) && (
          <select
            aria-label="Device"
            value={device ?? ''}
            onChange={({ target }) => filters.set({ device: target.value })}
          >
            <option value="">No device</option>
            <Choices
              choices={devices.map(({ id, name, online }) => ({
                value: id,
                label: online ? name : `${name} (offline)`,
              }))}
            />
            {device && !devices.some(({ id }) => id === device) && <option>{device}</option>}
          </select>
        )}
        <EarlierChats agent={agent} />
        <Button icon={SquarePen} onClick={startAnew}>
          New chat
        </Button>
      </div>
      <Loaded query={{ data: runs.items, error: runs.error, refetch: runs.refetch }}>
        {(earlier) => (
          <Chat
            agent={agent.name}
            sessionKey={sessionKey}
            userId={user}
            deviceId={device}
            canApprove={canApprove}
            earlier={earlier.map(({ id, eventId, ownerId }) => ({ runId: id, eventId, rights: rightsOver(ownerId) }))}
            initialMode={earlier[0]?.mode}
            head={more}
            aside={({ runId }) => <Link to={`/agents/runs/${runId}`}>View run</Link>}
          />
        )}
      </Loaded>
    </section>
  );
}

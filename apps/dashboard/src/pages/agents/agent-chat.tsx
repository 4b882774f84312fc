import { SquarePen } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { Link } from 'react-router';
import type { Schemas } from '#sdk';
import { useGet, usePages } from '../../api/queries.js';
import { Chat, randomKey } from '../../chat/index.js';
import { useCan } from '../../shell/me.js';
import { store, stored } from '../../shell/storage.js';
import { Button, Choices, Loaded, TextFilter, useFilters } from '../../ui/index.js';
import { ALL } from './section.js';

const TURNS_AT_A_TIME = 10;

const newSessionKey = (): string => `dashboard:${randomKey(6)}`;

/** The session is in the address once it has a turn, and the tab remembers each agent's last one. */
export function AgentChat({ agent }: { agent: Schemas['Agent'] }): ReactNode {
  const filters = useFilters('session', 'user', 'device');
  const place = `chat:${agent.id}`;
  const [remembered, setRemembered] = useState(() => stored('sessionStorage', place) ?? newSessionKey());
  const { session: sessionKey = remembered, user, device } = filters.values;
  useEffect(() => store('sessionStorage', place, sessionKey), [place, sessionKey]);
  const runs = usePages('/v1/runs', { query: { sessionKey, limit: TURNS_AT_A_TIME } });
  const canApprove = useCan('approve');
  // Only such a key may give a run a device that is not its own.
  const devices = useGet('/v1/devices', ALL, { enabled: useCan('manage') }).data?.items ?? [];
  const startAnew = (): void => {
    setRemembered(newSessionKey());
    filters.set({ session: undefined });
  };
  const more = runs.more && (
    <Button small variant="ghost" busy={runs.isFetchingMore} onClick={runs.more}>
      Show earlier messages
    </Button>
  );
  return (
    <section className="card agent-chat" aria-label="Chat">
      <div className="filters">
        {agent.memory && <TextFilter filters={filters} name="user" label="User id, for memory" />}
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
            earlier={earlier.map(({ id, eventId }) => ({ runId: id, eventId }))}
            onTurn={() => filters.set({ session: sessionKey })}
            head={more}
            aside={({ runId }) => <Link to={`/agents/runs/${runId}`}>View run</Link>}
          />
        )}
      </Loaded>
    </section>
  );
}

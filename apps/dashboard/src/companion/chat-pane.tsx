import { useQuery } from '@tanstack/react-query';
import { Bot, KeyRound, SquarePen } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { MAX_PAGE, useGet } from '../api/queries.js';
import { Chat, randomKey, type Turn } from '../chat/index.js';
import { Button, Empty, Loaded, SelectOptions } from '../ui/index.js';
import { callDesktopAgent, type CompanionView } from './desktop-agent.js';

/** Keeps the saved chat within the size that the desktop agent stores for the next window. */
const SAVED_HISTORY_LIMITS = { turns: 20, characters: 4000 };
const REFRESH_MS = 5000;

interface Conversation {
  agent?: string;
  sessionKey: string;
  turns: Turn[];
}

const newConversation = (agent?: string): Conversation => ({
  agent,
  sessionKey: `companion:${randomKey(6)}`,
  turns: [],
});

export function ChatPane({ link: { deviceId, state } }: Pick<CompanionView, 'link'>): ReactNode {
  const enabled = state === 'online';
  const me = useGet('/v1/me', undefined, { enabled });
  const canChat = me.data?.scopes.includes('events') ?? false;
  const agents = useGet('/v1/agent-names', MAX_PAGE, {
    enabled: enabled && canChat,
    everyMs: ({ items }) => items.length === 0 && REFRESH_MS,
  });
  const saved = useQuery({
    queryKey: ['chat'],
    queryFn: () => callDesktopAgent<Conversation | null>('chat'),
    staleTime: 'static',
  });
  if (!deviceId) return <Empty title="Waiting for Hookline">You can chat once this device is connected.</Empty>;
  if (me.data && !canChat) {
    return (
      <Empty title="This device is not paired for chat" icon={KeyRound}>
        Sharing works, but its key lacks the scope <code>events</code>. On the dashboard's Devices page, make a pairing
        code with “Let it chat and approve” switched on. Then quit, and start again with{' '}
        <code>--pair &lt;code&gt;</code>.
      </Empty>
    );
  }
  return (
    <Loaded query={{ ...agents, ...(!me.data && { error: me.error, refetch: me.refetch }) }}>
      {({ items }) =>
        !saved.isPending && (
          <DeviceChat
            agents={items.map(({ name }) => name).toSorted()}
            deviceId={deviceId}
            canApprove={me.data?.scopes.includes('approve') ?? false}
            saved={saved.data}
          />
        )
      }
    </Loaded>
  );
}

interface DeviceChatProps {
  agents: string[];
  deviceId: string;
  canApprove: boolean;
  saved?: Conversation | null;
}

function DeviceChat({ agents, deviceId, canApprove, saved }: DeviceChatProps): ReactNode {
  const [conversation, setConversation] = useState(() => saved ?? newConversation());
  const { sessionKey, turns } = conversation;
  const agent = agents.find((name) => name === conversation.agent) ?? agents[0];
  const bar = useRef<HTMLDivElement>(null);
  // Errors are ignored: at worst, a reopened window has lost its history.
  useEffect(() => void callDesktopAgent('chat', conversation).catch(() => {}), [conversation]);
  // Focus the message field whenever the window is brought up.
  useEffect(() => {
    const focus = (): void =>
      bar.current?.parentElement?.querySelector<HTMLElement>('.chat-composer textarea')?.focus();
    const onReturn = (): unknown => document.activeElement?.matches('input, textarea, select') || focus();
    focus();
    addEventListener('focus', onReturn);
    return (): void => removeEventListener('focus', onReturn);
  }, [sessionKey]);
  if (agent === undefined) {
    return (
      <Empty title="There is no agent yet" icon={Bot}>
        Set one up on the dashboard's Agents page.
      </Empty>
    );
  }
  const saveTurn = ({ runId, input = '' }: Turn): void => {
    const turn = {
      runId,
      input:
        input.length > SAVED_HISTORY_LIMITS.characters ? `${input.slice(0, SAVED_HISTORY_LIMITS.characters)}…` : input,
    };
    setConversation((now) =>
      now.sessionKey === sessionKey
        ? { ...now, agent, turns: [...now.turns, turn].slice(-SAVED_HISTORY_LIMITS.turns) }
        : now,
    );
  };
  return (
    <>
      <div className="bar chat-bar" ref={bar}>
        <select
          aria-label="Agent"
          value={agent}
          onChange={({ target }) => setConversation(newConversation(target.value))}
        >
          <SelectOptions choices={agents} />
        </select>
        <Button small variant="ghost" icon={SquarePen} onClick={() => setConversation(newConversation(agent))}>
          New chat
        </Button>
      </div>
      <Chat
        agent={agent}
        sessionKey={sessionKey}
        deviceId={deviceId}
        canApprove={canApprove}
        earlierTurns={turns}
        onTurn={saveTurn}
      />
    </>
  );
}

import { History } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import type { Schemas } from '#sdk';
import { usePages } from '../../api/queries.js';
import { Question } from '../../chat/index.js';
import { Button, Dialog, Empty, Paged, Time } from '../../ui/index.js';
import { chatPath, isDashboardChat } from './recent-chats.js';

type Props = { agent: Schemas['Agent'] };

const RUNS_AT_A_TIME = 100;

export function EarlierChats({ agent }: Props): ReactNode {
  const [open, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  return (
    <>
      <Button icon={History} onClick={() => setOpen(true)}>
        Earlier chats
      </Button>
      {open && (
        <Dialog title="Earlier chats" onClose={close}>
          <ChatList agent={agent} onChoose={close} />
        </Dialog>
      )}
    </>
  );
}

/** Each chat is shown by its last message. */
function ChatList({ agent, onChoose }: Props & { onChoose: () => void }): ReactNode {
  const runs = usePages('/v1/runs', { query: { agent: agent.name, limit: RUNS_AT_A_TIME } });
  const latest = runs.items?.filter(
    ({ sessionKey }, at, all) =>
      isDashboardChat(sessionKey) && all.findIndex((run) => run.sessionKey === sessionKey) === at,
  );
  const empty = <Empty title={runs.more ? 'None among the latest runs' : 'No chats yet'} icon={History} />;
  return (
    <Paged pages={{ ...runs, items: latest }} empty={empty}>
      {(chats) => (
        <ol className="earlier-chats">
          {chats.map(({ sessionKey, eventId, createdAt }) => (
            <li key={sessionKey}>
              <Link to={chatPath(agent.id, sessionKey)} onClick={onChoose}>
                <Question eventId={eventId} />
                <Time value={createdAt} />
              </Link>
            </li>
          ))}
        </ol>
      )}
    </Paged>
  );
}

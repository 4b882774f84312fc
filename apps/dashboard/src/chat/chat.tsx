import { MessageSquare } from 'lucide-react';
import { Fragment, type ReactNode, useRef, useState } from 'react';
import { ApiError, call } from '../api/client.js';
import { useAction } from '../api/queries.js';
import { Callout, Empty, sentence } from '../ui/index.js';
import { Composer, type Mode } from './composer.js';
import { Question } from './question.js';
import { randomKey } from './random-key.js';
import { Reply, type Rights } from './reply.js';
import { Scroller } from './scroller.js';

/** The gateway ignores repeats for as long. */
const WARM_MS = 60_000;

/** One message and its run. With a key that lacks `read`, give the `input`. */
export interface Turn {
  runId: string;
  input?: string;
  eventId?: string;
  /** Unset: this key started the run, so it may confirm its plan and stop it. */
  rights?: Rights;
}

export interface ChatProps {
  /** Its name. */
  agent: string;
  sessionKey: string;
  deviceId?: string;
  /** Whose memory the runs have. */
  userId?: string;
  initialMode?: Mode;
  /** The key has the scope `approve`. */
  canApprove: boolean;
  /** The session's turns so far, in any order. They may include those of `onTurn`. */
  earlier?: readonly Turn[];
  /** A run was started. A host that cannot list runs keeps these, and gives them back as `earlier`. */
  onTurn?: (turn: Turn) => void;
  /** Above the first turn. */
  head?: ReactNode;
  /** Below each answer. */
  aside?: (turn: Turn) => ReactNode;
}

/** A conversation with an agent, which fills its parent's height. It needs only the scope `events`. */
export function Chat(props: ChatProps): ReactNode {
  return <Conversation key={props.sessionKey} {...props} />;
}

function Conversation(props: ChatProps): ReactNode {
  const { agent, sessionKey, deviceId, userId, initialMode, canApprove, earlier = [], onTurn, head, aside } = props;
  const [started, setStarted] = useState<Turn[]>([]);
  const [over, setOver] = useState<Record<string, boolean>>({});
  const warmedAt = useRef(new Map<string, number>());
  const unanswered = useRef<{ text: string; key: string }>(undefined);

  const send = useAction(
    async ({ input, mode }: { input: string; mode: Mode }) => {
      const body = { agent, input, sessionKey, mode, deviceId, metadata: userId ? { userId } : undefined };
      const text = JSON.stringify(body);
      // A request whose answer was lost may have started a run. Sent again, it must not start another.
      if (unanswered.current?.text !== text) unanswered.current = { text, key: randomKey() };
      const run = await call('post', '/v1/runs', { body, headers: { 'idempotency-key': unanswered.current.key } });
      unanswered.current = undefined;
      return { runId: run.id, input };
    },
    { quiet: true, onDone: (turn) => (setStarted((all) => [...all, turn]), onTurn?.(turn)) },
  );
  const cancel = useAction((id: string) => call('post', '/v1/runs/{id}/cancel', { params: { path: { id } } }), {
    quiet: true,
  });

  function warm(mode: Mode): void {
    const subject = `${mode} ${agent}`;
    if (Date.now() - (warmedAt.current.get(subject) ?? 0) < WARM_MS) return;
    warmedAt.current.set(subject, Date.now());
    // Whatever is wrong, the run will say.
    call('post', '/v1/agents/{id}/warm', { params: { path: { id: agent } }, body: { mode } }).catch(() => {});
  }

  const byId = new Map([...earlier, ...started].map((turn) => [turn.runId, turn]));
  const turns = [...byId.keys()].toSorted().map((id) => byId.get(id)!);
  const rightsTo = (turn?: Turn): Rights => turn?.rights ?? { approve: canApprove, confirmPlan: true, stop: true };
  const last = turns.at(-1)?.runId;
  const going = last !== undefined && !over[last] ? last : undefined;
  const pending = send.isPending && going === undefined ? send.variables.input : undefined;
  const endedFirst = cancel.error instanceof ApiError && cancel.error.status === 409;
  const error = send.error ?? (going && !endedFirst ? cancel.error : null);
  return (
    <div className="chat">
      <Scroller jump={send.submittedAt}>
        {head}
        {turns.length === 0 && pending === undefined && (
          <Empty title={`Chat with ${agent}`} icon={MessageSquare}>
            Each message starts a run, and passes your hooks.
          </Empty>
        )}
        {turns.map((turn) => (
          <Fragment key={turn.runId}>
            <Question text={turn.input} eventId={turn.eventId} />
            <Reply
              runId={turn.runId}
              rights={rightsTo(turn)}
              aside={aside?.(turn)}
              onChange={(isOver) => isOver && setOver((all) => ({ ...all, [turn.runId]: true }))}
            />
          </Fragment>
        ))}
        {pending !== undefined && <Question text={pending} />}
      </Scroller>
      {error && <Callout tone="danger">{sentence(error.message)}</Callout>}
      <Composer
        agent={agent}
        sessionKey={sessionKey}
        initialMode={initialMode}
        sending={send.isPending}
        stop={
          going && rightsTo(turns.at(-1)).stop ? { act: () => cancel.mutate(going), busy: cancel.isPending } : undefined
        }
        onTyping={warm}
        onSend={(input, mode) => (cancel.reset(), send.mutateAsync({ input, mode }))}
      />
    </div>
  );
}

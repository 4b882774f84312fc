import { MessageSquare } from 'lucide-react';
import { Fragment, type ReactNode, useRef, useState } from 'react';
import { ApiError, call } from '../api/client.js';
import { useAction } from '../api/queries.js';
import { Callout, Empty, sentenceCase } from '../ui/index.js';
import { Composer, type Mode } from './composer.js';
import { UserMessage } from './user-message.js';
import { randomKey } from './random-key.js';
import { Reply, type RunPermissions } from './reply.js';
import { AutoScroll } from './auto-scroll.js';

/** The gateway ignores repeats for as long. */
const WARM_UP_INTERVAL_MS = 60_000;

/** One message and its run. With a key that lacks `read`, give the `input`. */
export interface Turn {
  runId: string;
  input?: string;
  eventId?: string;
  /** Unset: this key started the run, so it may confirm its plan and stop it. */
  permissions?: RunPermissions;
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
  earlierTurns?: readonly Turn[];
  /** A run was started. A host that cannot list runs keeps these, and gives them back as `earlier`. */
  onTurn?: (turn: Turn) => void;
  /** Above the first turn. */
  header?: ReactNode;
  /** Below each answer. */
  footer?: (turn: Turn) => ReactNode;
}

/** A conversation with an agent, which fills its parent's height. It needs only the scope `events`. */
export function Chat(props: ChatProps): ReactNode {
  return <Conversation key={props.sessionKey} {...props} />;
}

function Conversation(props: ChatProps): ReactNode {
  const {
    agent,
    sessionKey,
    deviceId,
    userId,
    initialMode,
    canApprove,
    earlierTurns = [],
    onTurn,
    header,
    footer,
  } = props;
  const [started, setStarted] = useState<Turn[]>([]);
  const [finished, setFinished] = useState<Record<string, boolean>>({});
  const warmedAt = useRef(new Map<string, number>());
  const unconfirmedRequest = useRef<{ text: string; key: string }>(undefined);

  const send = useAction(
    async ({ input, mode }: { input: string; mode: Mode }) => {
      const body = { agent, input, sessionKey, mode, deviceId, metadata: userId ? { userId } : undefined };
      const text = JSON.stringify(body);
      // A request whose answer was lost may have started a run. Sent again, it must not start another.
      if (unconfirmedRequest.current?.text !== text) unconfirmedRequest.current = { text, key: randomKey() };
      const run = await call('post', '/v1/runs', {
        body,
        headers: { 'idempotency-key': unconfirmedRequest.current.key },
      });
      unconfirmedRequest.current = undefined;
      return { runId: run.id, input };
    },
    { quiet: true, onDone: (turn) => (setStarted((all) => [...all, turn]), onTurn?.(turn)) },
  );
  const cancel = useAction((id: string) => call('post', '/v1/runs/{id}/cancel', { params: { path: { id } } }), {
    quiet: true,
  });

  function warmUp(mode: Mode): void {
    const subject = `${mode} ${agent}`;
    if (Date.now() - (warmedAt.current.get(subject) ?? 0) < WARM_UP_INTERVAL_MS) return;
    warmedAt.current.set(subject, Date.now());
    // Whatever is wrong, the run will say.
    call('post', '/v1/agents/{id}/warm', { params: { path: { id: agent } }, body: { mode } }).catch(() => {});
  }

  const byId = new Map([...earlierTurns, ...started].map((turn) => [turn.runId, turn]));
  const turns = [...byId.keys()].toSorted().map((id) => byId.get(id)!);
  const permissionsFor = (turn?: Turn): RunPermissions =>
    turn?.permissions ?? { approve: canApprove, confirmPlan: true, stop: true };
  const last = turns.at(-1)?.runId;
  const activeRunId = last !== undefined && !finished[last] ? last : undefined;
  const pending = send.isPending && activeRunId === undefined ? send.variables.input : undefined;
  const alreadyEnded = cancel.error instanceof ApiError && cancel.error.status === 409;
  const error = send.error ?? (activeRunId && !alreadyEnded ? cancel.error : null);
  return (
    <div className="chat">
      <AutoScroll resetKey={send.submittedAt}>
        {header}
        {turns.length === 0 && pending === undefined && (
          <Empty title={`Chat with ${agent}`} icon={MessageSquare}>
            Each message starts a run, and passes your hooks.
          </Empty>
        )}
        {turns.map((turn) => (
          <Fragment key={turn.runId}>
            <UserMessage text={turn.input} eventId={turn.eventId} />
            <Reply
              runId={turn.runId}
              permissions={permissionsFor(turn)}
              footer={footer?.(turn)}
              onChange={(isFinished) => isFinished && setFinished((all) => ({ ...all, [turn.runId]: true }))}
            />
          </Fragment>
        ))}
        {pending !== undefined && <UserMessage text={pending} />}
      </AutoScroll>
      {error && <Callout tone="danger">{sentenceCase(error.message)}</Callout>}
      <Composer
        agent={agent}
        sessionKey={sessionKey}
        initialMode={initialMode}
        sending={send.isPending}
        stop={
          activeRunId && permissionsFor(turns.at(-1)).stop
            ? { act: () => cancel.mutate(activeRunId), busy: cancel.isPending }
            : undefined
        }
        onTyping={warmUp}
        onSend={(input, mode) => (cancel.reset(), send.mutateAsync({ input, mode }))}
      />
    </div>
  );
}

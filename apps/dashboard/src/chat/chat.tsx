import { ArrowDown, MessageSquare } from 'lucide-react';
import { Fragment, type ReactNode, useEffect, useRef, useState } from 'react';
import { call, hasStatus } from '../api/client.js';
import { useAction } from '../api/queries.js';
import { Button, Callout, Empty, sentenceCase } from '../ui/index.js';
import { Composer, type Mode } from './composer.js';
import { randomKey } from './random-key.js';
import { Reply, type RunPermissions } from './reply.js';
import { UserMessage } from './user-message.js';

/** The gateway ignores repeated warm-up requests for this long. */
const WARM_UP_INTERVAL_MS = 60_000;

/** One message and its run. Pass `input` if the key lacks the scope `read`, and so cannot fetch the event. */
export interface Turn {
  runId: string;
  input?: string;
  eventId?: string;
  /** Defaults to those of the key that started the run, which may confirm its plan and stop it. */
  permissions?: RunPermissions;
}

interface ChatProps {
  /** The agent's name. */
  agent: string;
  sessionKey: string;
  deviceId?: string;
  /** The user whose memories the runs can use. */
  userId?: string;
  initialMode?: Mode;
  /** The key has the scope `approve`. */
  canApprove: boolean;
  /** The session's turns so far, in any order. May include those reported through `onTurn`. */
  earlierTurns?: readonly Turn[];
  /** Called when a run starts. A caller that cannot list runs saves these, and passes them as `earlierTurns`. */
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
      // If a response was lost, the run may have started. A resend reuses the idempotency key, to avoid a second run.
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
    // Errors are ignored: the run will report the same problem.
    call('post', '/v1/agents/{id}/warm', { params: { path: { id: agent } }, body: { mode } }).catch(() => {});
  }

  const byId = new Map([...earlierTurns, ...started].map((turn) => [turn.runId, turn]));
  const turns = [...byId.keys()].toSorted().map((id) => byId.get(id)!);
  const permissionsFor = (turn?: Turn): RunPermissions =>
    turn?.permissions ?? { approve: canApprove, confirmPlan: true, stop: true };
  const last = turns.at(-1)?.runId;
  const activeRunId = last !== undefined && !finished[last] ? last : undefined;
  const pending = send.isPending && activeRunId === undefined ? send.variables.input : undefined;
  const alreadyEnded = hasStatus(cancel.error, 409);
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

const NEAR_END_PX = 24;

/** Scrolls to the end as content grows, unless the user has scrolled up. A new `resetKey` jumps back to the end. */
function AutoScroll({ resetKey, children }: { resetKey: unknown; children: ReactNode }): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const lastTop = useRef(0);
  const [isScrolledUp, setScrolledUp] = useState(false);

  function scrollToEnd(): void {
    const element = container.current!;
    following.current = true;
    element.scrollTop = element.scrollHeight;
    lastTop.current = element.scrollTop;
    setScrolledUp(false);
  }

  function onScroll(): void {
    const { scrollTop, scrollHeight, clientHeight } = container.current!;
    // Ignore our own scroll: its event comes a frame late, when the user may have just scrolled up.
    if (scrollTop === lastTop.current) return;
    const left = scrollHeight - scrollTop - clientHeight;
    // Growing content also moves the end out of view, so only scrolling up stops the following.
    if (scrollTop < lastTop.current && left > 1) following.current = false;
    else if (left < NEAR_END_PX) following.current = true;
    lastTop.current = scrollTop;
    setScrolledUp(!following.current);
  }

  useEffect(scrollToEnd, [resetKey]);
  useEffect(() => {
    const element = container.current!;
    const observer = new ResizeObserver(() => container.current && following.current && scrollToEnd());
    for (const watched of [element, ...element.children]) observer.observe(watched);
    // A section that the user expands should not scroll away.
    const stopOnExpand = ({ target }: Event): void => {
      const fold = (target as Element).closest('summary')?.parentElement;
      if (!(fold instanceof HTMLDetailsElement) || fold.open || element.scrollHeight <= element.clientHeight) return;
      following.current = false;
      setScrolledUp(true);
    };
    const stopOnWheelUp = ({ deltaY }: WheelEvent): void => {
      if (deltaY >= 0 || element.scrollTop === 0) return;
      following.current = false;
      setScrolledUp(true);
    };
    element.addEventListener('click', stopOnExpand);
    // A passive listener runs after the scroll, and text that arrives in between would pull the user back down.
    element.addEventListener('wheel', stopOnWheelUp, { passive: false });
    return (): void => {
      observer.disconnect();
      element.removeEventListener('click', stopOnExpand);
      element.removeEventListener('wheel', stopOnWheelUp);
    };
  }, []);

  return (
    <div className="chat-scroller">
      <div ref={container} className="chat-log" role="log" aria-label="Conversation" tabIndex={0} onScroll={onScroll}>
        <div className="chat-turns">{children}</div>
      </div>
      {isScrolledUp && <Button icon={ArrowDown} aria-label="Go to the end" onClick={scrollToEnd} />}
    </div>
  );
}

import { Brain, ChevronRight, LoaderCircle, type LucideIcon, Wrench } from 'lucide-react';
import {
  lazy,
  memo,
  type ReactNode,
  Suspense,
  useDeferredValue,
  useEffect,
  useEffectEvent,
  useRef,
  useState,
} from 'react';
import { escapeInvisible, visibleName } from '#contracts/display';
import type { Schemas } from '#sdk';
import { Approval } from '../approval/approval.js';
import {
  Badge,
  Callout,
  Code,
  CopyButton,
  formatRunDuration,
  pluralize,
  sentenceCase,
  usePageVisible,
} from '../ui/index.js';
import { PlanCard } from './plan-card.js';
import { type Follower, followRun } from './run-stream.js';
import { applyRunEvent, EMPTY_TRANSCRIPT, type Part, type ToolPart, type Transcript } from './transcript.js';
import './chat.css';

/** What the signed-in key may do to a run. */
export interface RunPermissions {
  approve: boolean;
  confirmPlan: boolean;
  stop: boolean;
}

interface ReplyProps {
  runId: string;
  permissions: RunPermissions;
  /** In the line below the answer. */
  footer?: ReactNode;
  /** Called when the status changes. `finished` means that the run has ended, or its stream has failed for good. */
  onChange?: (finished: boolean) => void;
}

/** The output of one run, live or finished. Use the run's id as the React key. */
export function Reply({ runId, permissions, footer, onChange }: ReplyProps): ReactNode {
  const state = useTranscript(runId);
  const { transcript, error } = state;
  const { parts, status, approvalId, ended } = transcript;
  const finished = ended !== undefined || error !== undefined;
  const notify = useEffectEvent(() => onChange?.(finished));
  useEffect(() => void notify(), [status, finished]);

  function renderPart(part: Part, at: number): ReactNode {
    switch (part.type) {
      case 'text':
        return <RichText key={at} text={part.text} />;
      case 'thinking': {
        const busy = status === 'running' && !finished && at === parts.length - 1;
        const preview = busy ? part.text.trimEnd().split('\n').at(-1)! : part.text;
        return (
          <Collapsible key={at} icon={Brain} busy={busy} title="Thinking" preview={preview}>
            <p className="chat-plain muted">{part.text}</p>
          </Collapsible>
        );
      }
      case 'tool':
        // The plan card already shows the effect of these calls.
        if (part.name === 'plan_update' && !part.result?.error) return null;
        return <ToolCall key={at} call={part} live={!finished} />;
      case 'plan': {
        const awaitsConfirmation = status === 'waiting' && !approvalId;
        return (
          <PlanCard
            key={at}
            runId={runId}
            plan={part.plan}
            awaitsConfirmation={awaitsConfirmation}
            canConfirm={permissions.confirmPlan}
          />
        );
      }
      default:
        return (
          <div
            key={part.id}
            className="chat-box"
            role="group"
            aria-label="Approval"
            data-asking={part.id === approvalId}
          >
            <Approval compact id={part.id} outdated={part.id !== approvalId} canDecide={permissions.approve} />
          </div>
        );
    }
  }

  return (
    <div className="chat-reply" data-status={status}>
      {/* aria-busy makes a screen reader wait for the whole answer, and not read out each chunk. */}
      <div className="chat-parts" aria-busy={status === 'running' && !finished}>
        {parts.map(renderPart)}
      </div>
      {error && <Callout tone="danger">This run cannot be followed. {sentenceCase(error.message)}</Callout>}
      {ended?.error && <Callout tone="danger">{sentenceCase(ended.error)}</Callout>}
      {status === 'succeeded' && ended?.response === null && <p className="muted">A hook muted the answer.</p>}
      <div className="row chat-foot">
        {!finished && (status !== 'waiting' || state.connection === 'lost') && <LoaderCircle className="spin" />}
        {ended?.response && <CopyButton text={ended.response} label="the answer" />}
        {!error && <span>{ended ? summarizeRun(ended) : describeProgress(state)}</span>}
        {footer}
      </div>
    </div>
  );
}

function describeProgress({
  connection,
  transcript: { status, approvalId, retrying, parts },
}: TranscriptState): string {
  if (connection !== 'open') return connection === 'lost' ? 'The connection was lost. Trying again…' : 'Loading…';
  if (status === 'queued') return 'Queued…';
  if (status === 'waiting') return approvalId ? 'Waiting for approval' : 'Waiting for the plan to be confirmed';
  if (retrying) return `Starting the answer again: ${retrying}`;
  const steps = parts.find((part) => part.type === 'plan')?.plan.steps ?? [];
  const at = steps.findIndex((step) => step.status === 'running');
  return at === -1 ? 'Working…' : `Step ${at + 1} of ${steps.length}: ${steps[at]!.title}`;
}

function summarizeRun(run: Schemas['Run']): string {
  const { status, usage } = run;
  const tokens = usage.inputTokens + usage.outputTokens;
  return [status === 'cancelled' && 'Cancelled', formatRunDuration(run), tokens > 0 && pluralize(tokens, 'token')]
    .filter(Boolean)
    .join(' · ');
}

/** The whole text is parsed again for each streamed chunk, so longer texts are shown plain. */
const MAX_MARKDOWN_LENGTH = 100_000;

function PlainText({ text }: { text: string }): ReactNode {
  return <p className="chat-plain">{text}</p>;
}

const Markdown = memo(lazy(() => import('./markdown.js').catch(() => ({ default: PlainText }))));

/** Renders Markdown, or plain text until the parser has loaded. */
function RichText({ text }: { text: string }): ReactNode {
  const shown = useDeferredValue(text);
  if (shown.length > MAX_MARKDOWN_LENGTH) return <PlainText text={shown} />;
  return (
    <Suspense fallback={<PlainText text={text} />}>
      <Markdown text={shown} />
    </Suspense>
  );
}

const PREVIEW_LENGTH = 200;

interface CollapsibleProps {
  icon: LucideIcon;
  busy: boolean;
  title: ReactNode;
  /** Beside the title, cut to one line. */
  preview: string;
  badge?: ReactNode;
  children: ReactNode;
}

function Collapsible({ icon: Icon, busy, title, preview, badge, children }: CollapsibleProps): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <details className="chat-fold" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className="bar">
        {busy ? <LoaderCircle className="spin" /> : <Icon />}
        <span className="chat-fold-title">{title}</span>
        <span className="truncate chat-glimpse">{!open && preview.slice(0, PREVIEW_LENGTH)}</span>
        {badge}
        <ChevronRight />
      </summary>
      {open && <div className="chat-fold-body">{children}</div>}
    </details>
  );
}

function ToolCall({ call: { name, input, result }, live }: { call: ToolPart; live: boolean }): ReactNode {
  const errorLabel = result?.error?.replaceAll('_', ' ');
  return (
    <Collapsible
      icon={Wrench}
      busy={live && !result}
      title={<code>{visibleName(name)}</code>}
      preview={['null', '{}'].includes(input) ? '' : escapeInvisible(input)}
      badge={errorLabel ? <Badge tone="danger">{errorLabel}</Badge> : !result && !live && <Badge>no result</Badge>}
    >
      {input !== 'null' && (
        <>
          <span className="muted">Input</span>
          <Code json label={`input of ${name}`} text={escapeInvisible(input)} />
        </>
      )}
      {result && (
        <>
          <span className="muted">Output</span>
          <Code label={`output of ${name}`} text={result.output} />
        </>
      )}
    </Collapsible>
  );
}

interface TranscriptState {
  transcript: Transcript;
  /** While `lost`, the stream is reconnecting. */
  connection: 'opening' | 'open' | 'lost';
  error?: Error;
}

/** Streams one run for the life of the component, so use the run's id as the component's key. */
function useTranscript(runId: string): TranscriptState {
  const [state, setState] = useState<TranscriptState>({ transcript: EMPTY_TRANSCRIPT, connection: 'opening' });
  const follower = useRef<Follower>({
    after: 0,
    onEvents: (events) => setState((old) => ({ ...old, transcript: events.reduce(applyRunEvent, old.transcript) })),
    onLink: (connected) => setState((old) => ({ ...old, connection: connected ? 'open' : 'lost' })),
  });
  const isVisible = usePageVisible();
  const isIdle = !isVisible || state.transcript.ended !== undefined || state.error !== undefined;
  useEffect(() => {
    if (isIdle) return;
    const controller = new AbortController();
    followRun(runId, follower.current, controller.signal).catch((error: Error) =>
      setState((old) => ({ ...old, error })),
    );
    return (): void => controller.abort();
  }, [runId, isIdle]);
  return state;
}

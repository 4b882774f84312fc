import { Brain, LoaderCircle } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent } from 'react';
import type { Schemas } from '#sdk';
import { Approval } from '../approval/approval.js';
import { Callout, CopyButton, counted, formatDuration, sentence } from '../ui/index.js';
import { PlanBox } from './plan.js';
import { RichText } from './rich-text.js';
import { Fold, ToolCall } from './tool-call.js';
import type { Part } from './transcript.js';
import { type Followed, useTranscript } from './use-transcript.js';
import './chat.css';

/** What the key may do to the run. */
export interface Rights {
  approve: boolean;
  confirmPlan: boolean;
  stop: boolean;
}

interface ReplyProps {
  runId: string;
  rights: Rights;
  /** In the line below the answer. */
  aside?: ReactNode;
  /** Called when its status changes. `over`: it has ended, or cannot be followed. */
  onChange?: (over: boolean) => void;
}

/** All that one run says and does, live or afterwards. Key it by the run's id. */
export function Reply({ runId, rights, aside, onChange }: ReplyProps): ReactNode {
  const followed = useTranscript(runId);
  const { transcript, error } = followed;
  const { parts, status, approvalId, ended } = transcript;
  const over = ended !== undefined || error !== undefined;
  const tell = useEffectEvent(() => onChange?.(over));
  useEffect(() => void tell(), [status, over]);

  function draw(part: Part, at: number): ReactNode {
    switch (part.type) {
      case 'text':
        return <RichText key={at} text={part.text} />;
      case 'thinking': {
        const busy = status === 'running' && !over && at === parts.length - 1;
        const glimpse = busy ? part.text.trimEnd().split('\n').at(-1)! : part.text;
        return (
          <Fold key={at} icon={Brain} busy={busy} title="Thinking" glimpse={glimpse}>
            <p className="chat-plain muted">{part.text}</p>
          </Fold>
        );
      }
      case 'tool':
        // The plan itself shows what these report.
        if (part.name === 'plan_update' && !part.result?.error) return null;
        return <ToolCall key={at} call={part} live={!over} />;
      case 'plan': {
        const awaited = status === 'waiting' && !approvalId;
        return <PlanBox key={at} runId={runId} plan={part.plan} awaited={awaited} canConfirm={rights.confirmPlan} />;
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
            <Approval compact id={part.id} outdated={part.id !== approvalId} canDecide={rights.approve} />
          </div>
        );
    }
  }

  return (
    <div className="chat-reply" data-status={status}>
      {/* A screen reader waits for the whole, and does not read out each piece. */}
      <div className="chat-parts" aria-busy={status === 'running' && !over}>
        {parts.map(draw)}
      </div>
      {error && <Callout tone="danger">This run cannot be followed. {sentence(error.message)}</Callout>}
      {ended?.error && <Callout tone="danger">{sentence(ended.error)}</Callout>}
      {status === 'succeeded' && ended?.response === null && <p className="muted">A hook muted the answer.</p>}
      <div className="row chat-foot">
        {!over && (status !== 'waiting' || followed.link === 'lost') && <LoaderCircle className="spin" />}
        {ended?.response && <CopyButton text={ended.response} label="the answer" />}
        {!error && <span>{ended ? summaryOf(ended) : doing(followed)}</span>}
        {aside}
      </div>
    </div>
  );
}

function doing({ link, transcript: { status, approvalId, retrying, parts } }: Followed): string {
  if (link !== 'open') return link === 'lost' ? 'The connection was lost. Trying again…' : 'Loading…';
  if (status === 'queued') return 'Queued…';
  if (status === 'waiting') return approvalId ? 'Waiting for approval' : 'Waiting for the plan to be confirmed';
  if (retrying) return `Starting the answer again: ${retrying}`;
  const steps = parts.find((part) => part.type === 'plan')?.plan.steps ?? [];
  const at = steps.findIndex((step) => step.status === 'running');
  return at === -1 ? 'Working…' : `Step ${at + 1} of ${steps.length}: ${steps[at]!.title}`;
}

function summaryOf({ status, usage, createdAt, finishedAt }: Schemas['Run']): string {
  const tokens = usage.inputTokens + usage.outputTokens;
  return [
    status === 'cancelled' && 'Cancelled',
    finishedAt && formatDuration(Math.max(0, Date.parse(finishedAt) - Date.parse(createdAt))),
    tokens > 0 && counted(tokens, 'token'),
  ]
    .filter(Boolean)
    .join(' · ');
}

import type { ReactNode } from 'react';

export type Tone = 'neutral' | 'success' | 'warning' | 'danger' | 'info';

const STATUSES_BY_TONE: Record<Exclude<Tone, 'neutral'>, string[]> = {
  success: ['allow', 'delivered', 'approved', 'succeeded', 'connected', 'online', 'active', 'done'],
  warning: ['ask', 'held', 'waiting', 'paused', 'stale', 'retrying'],
  danger: ['block', 'failed', 'denied', 'error', 'failing'],
  info: ['pending', 'queued', 'running', 'connecting'],
};

export function statusTone(status: string): Tone {
  return (
    (Object.entries(STATUSES_BY_TONE).find(([, words]) => words.includes(status))?.[0] as Tone | undefined) ?? 'neutral'
  );
}

export function Badge({ tone = 'neutral', children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return (
    <span className="badge" data-tone={tone}>
      {children}
    </span>
  );
}

/** A verdict or a status, in the colour that it has everywhere. */
export function Status({ value }: { value: string }): ReactNode {
  return <Badge tone={statusTone(value)}>{value}</Badge>;
}

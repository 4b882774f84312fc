import type { ReactNode } from 'react';
import type { Schemas } from '#sdk';
import { Badge, type Column, sentence, Status, Time } from '../ui/index.js';

export type Delivery = Schemas['Delivery'];

export const REFRESH_MS = 2000;

export function isOpen({ status }: Delivery): boolean {
  return status === 'pending' || status === 'held';
}

/** A pending delivery that has failed before, or is not being tried, is told from one that is merely on its way. */
export function standingOf({ status, lastError, haltedBy }: Delivery): string {
  if (haltedBy) return 'paused';
  return status === 'pending' && lastError !== null ? 'retrying' : status;
}

export function hasFailed({ status, lastError }: Delivery): boolean {
  return status === 'failed' || (status === 'pending' && lastError !== null);
}

/** Why it is not being tried, if it is not. */
export function haltOf({ haltedBy, channelId }: Delivery): string | undefined {
  const paused = channelId ? 'its channel is disabled' : 'its hook is paused';
  const reasons = { hook_paused: paused, hook_disabled: 'its hook is disabled', hooks_off: 'all hooks are off' };
  return haltedBy ? reasons[haltedBy] : undefined;
}

/** What to say once it has been retried by hand. */
export function retriedWords(delivery: Delivery): string {
  const halt = haltOf(delivery);
  return halt ? `Queued. It waits, because ${halt}.` : 'Sending it again';
}

export function receiverOf({ hookName, channelId }: Delivery): string {
  if (hookName === null) return 'A deleted hook';
  return channelId ? `Channel ${hookName}` : hookName;
}

export function StatusCode({ code }: { code: number | null }): ReactNode {
  return code !== null && <Badge tone={code >= 200 && code < 300 ? 'success' : 'danger'}>{code}</Badge>;
}

export const RECEIVER: Column<Delivery> = {
  title: 'To',
  cell: receiverOf,
};

export const STANDING: Column<Delivery> = {
  title: 'Status',
  cell: (delivery) => <Status value={standingOf(delivery)} />,
};

export const LAST_ATTEMPT: Column<Delivery> = {
  title: 'Last attempt',
  grow: true,
  minor: true,
  cell: ({ lastError, lastStatusCode }) => (
    <span className="muted" title={lastError ?? undefined}>
      {lastError === null ? lastStatusCode && `The receiver answered ${lastStatusCode}` : sentence(lastError)}
    </span>
  ),
};

export const CREATED: Column<Delivery> = {
  title: 'Created',
  right: true,
  cell: ({ createdAt }) => <Time value={createdAt} />,
};

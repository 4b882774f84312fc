import type { ReactNode } from 'react';
import type { Schemas } from '#sdk';
import { Badge, type Column, sentence, Status, Time } from '../ui/index.js';

export type Delivery = Schemas['Delivery'];

export const REFRESH_MS = 2000;

export function isOpen({ status }: Delivery): boolean {
  return status === 'pending' || status === 'held';
}

/** A pending delivery that has failed before is told from one that is merely on its way. */
export function standingOf({ status, lastError }: Delivery): string {
  return status === 'pending' && lastError !== null ? 'retrying' : status;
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
  cell: (delivery) => <span className="clipped">{receiverOf(delivery)}</span>,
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

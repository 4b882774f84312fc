import type { ReactNode } from 'react';
import { useGet } from '../api/queries.js';
import { Badge } from '../ui/index.js';

/** Each approval comes with its payload, so only a few are asked for. */
const COUNTED = 9;
const EVERY_MS = 10_000;

export function PendingApprovals(): ReactNode {
  const { data } = useGet('/v1/approvals', { query: { status: 'pending', limit: COUNTED } }, { everyMs: EVERY_MS });
  if (!data?.items.length) return null;
  return (
    <Badge tone="warning">
      {data.nextCursor ? `${COUNTED}+` : data.items.length}
      <span className="hidden-visually"> waiting</span>
    </Badge>
  );
}

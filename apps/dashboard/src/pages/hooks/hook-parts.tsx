import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Schemas } from '#sdk';
import { useGet } from '../../api/queries.js';
import { Badge, formatCount, Status, type Tone } from '../../ui/index.js';

export type Hook = Schemas['Hook'];
export type Kind = Schemas['HookKind'];
export type Mode = Hook['mode'];

export const REFRESH_MS = 3000;
export const STATES = ['active', 'shadow', 'paused', 'disabled'] as const;
export const MODES: Record<Mode, string> = {
  blocking: 'Runs before the event is stored, and can change or block it.',
  sync: 'Runs once the event is stored, while the caller waits.',
  async: 'Runs in the background, and is retried.',
};

/** The API stops counting a backlog here. */
const MAX_COUNTED = 10_000;
const HEALTH_TONES: Record<Hook['health']['status'], Tone> = {
  unused: 'neutral',
  healthy: 'success',
  failing: 'danger',
  down: 'danger',
};

export function hookState({ enabled, paused, shadow }: Hook): (typeof STATES)[number] {
  if (!enabled) return 'disabled';
  if (paused) return 'paused';
  return shadow ? 'shadow' : 'active';
}

export function useHookOptions(): UseQueryResult<Schemas['HookOptions']> {
  return useGet('/v1/hooks/options');
}

/** By hook id. A hook with nothing pending is absent. */
export function useBacklogs(): Map<string, Schemas['Backlog']> | undefined {
  const { data } = useGet('/v1/hooks/backlogs', undefined, { everyMs: REFRESH_MS });
  return data && new Map(data.items.map((backlog) => [backlog.hookId, backlog]));
}

export function formatBacklog(pending = 0): string {
  return `${formatCount(pending)}${pending >= MAX_COUNTED ? '+' : ''}`;
}

export function StateBadge({ hook }: { hook: Hook }): ReactNode {
  return <Status value={hookState(hook)} />;
}

export function HealthBadge({ hook: { health } }: { hook: Hook }): ReactNode {
  return <Badge tone={HEALTH_TONES[health.status]}>{health.status}</Badge>;
}

/** The hook's event types, and its destination if it has one. */
export function summarizeHook({ config, events }: Hook): string {
  const { url, agent, model, connection } = config as Record<string, string | undefined>;
  return [events.join(', '), url ?? agent ?? model ?? connection].filter(Boolean).join(' → ');
}

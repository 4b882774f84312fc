import { Json } from '#contracts';
import type { Rows } from '#platform';
import { isDown } from '../tenancy/index.js';
import type { StoredHook } from './hook-row.js';
import { hiddenConfig } from './hook-spec.js';
import type { HealthDto, HookDto } from './hooks.dto.js';

export function hookDto({ row, spec }: StoredHook): HookDto {
  return {
    id: row.id,
    ...spec,
    config: Json.of(hiddenConfig(spec)),
    disabledReason: row.disabledReason,
    health: healthDto(row.state as Rows.HookState),
    createdAt: row.createdAt.toISOString(),
    updatedAt: row.updatedAt.toISOString(),
  };
}

function healthDto(state: Rows.HookState): HealthDto {
  const time = (date: Date | null): string | null => date?.toISOString() ?? null;
  return {
    status: statusOf(state),
    successes: Number(state.successes),
    failures: Number(state.failures),
    failingSince: time(state.failingSince),
    lastSuccessAt: time(state.lastSuccessAt),
    lastFailureAt: time(state.lastFailureAt),
    lastError: state.lastError,
    filterError: state.filterError,
    filterErrorAt: time(state.filterErrorAt),
  };
}

function statusOf(state: Rows.HookState): HealthDto['status'] {
  const { failingSince, lastSuccessAt } = state;
  if (isDown(state)) return 'down';
  if (failingSince) return 'failing';
  return lastSuccessAt ? 'healthy' : 'unused';
}

import { idPattern, Integer, isId, Text, Time } from '#contracts';
import type { Rows } from '#platform';
import { PageQuery } from '../../infra/index.js';
import { ADMIN } from '../auth/authenticator.js';

export class UsageDto {
  @Text({ description: 'The day in UTC, such as `2026-01-31`.' })
  day!: string;

  @Text({ description: 'The hook that called a model. It may since have been deleted.', nullable: true })
  hookId!: string | null;

  @Text({ description: 'Or the agent, whoever started its runs.', nullable: true })
  agentId!: string | null;

  @Text({ description: 'Or the key that called a model through the proxy: its id, or `admin`.', nullable: true })
  keyId!: string | null;

  @Integer({ description: 'How many calls used tokens.' })
  calls!: number;

  @Integer({ description: 'How many of those were estimated, because the service gave no count.' })
  estimatedCalls!: number;

  @Integer({ description: 'All of the input, cached or not.' })
  inputTokens!: number;

  @Integer({ description: 'The output, thinking included.' })
  outputTokens!: number;

  @Integer({ description: "The part of the input that was read from the provider's cache." })
  cacheReadTokens!: number;

  @Integer({ description: "The part of the input that was written to the provider's cache." })
  cacheWriteTokens!: number;

  @Integer({ description: 'Input and output together: what counts against `dailyTokenBudget`.' })
  totalTokens!: number;
}

export class UsageQuery extends PageQuery {
  @Text({ description: 'Only of this hook.', max: 200, optional: true })
  hookId?: string;

  @Text({ description: 'Only of this agent.', max: 200, optional: true, statedPattern: idPattern('agt') })
  agentId?: string;

  @Text({ description: 'Only of this key.', max: 200, optional: true })
  keyId?: string;

  @Time({ description: 'From the day of this time. A date alone will do.', optional: true })
  since?: string;

  @Time({ description: 'Up to and including the day of this time.', optional: true })
  until?: string;
}

export function isKeyId(id: string): boolean {
  return id === ADMIN.id || isId('key', id);
}

export function usageDto(row: Rows.TokenUsage): UsageDto {
  return {
    day: row.day.toISOString().slice(0, 10),
    hookId: isId('hk', row.hookId) ? row.hookId : null,
    agentId: isId('agt', row.hookId) ? row.hookId : null,
    keyId: isKeyId(row.hookId) ? row.hookId : null,
    calls: row.calls,
    estimatedCalls: row.estimatedCalls,
    inputTokens: Number(row.inputTokens),
    outputTokens: Number(row.outputTokens),
    cacheReadTokens: Number(row.cacheReadTokens),
    cacheWriteTokens: Number(row.cacheWriteTokens),
    totalTokens: Number(row.inputTokens + row.outputTokens),
  };
}

import { newProgress, type Progress, type Ruling, type RunMode, type ToolCallSummary } from '#agent';
import { Json, timeOfId } from '#contracts';
import type { RuleRedaction } from '#hooks';
import type { Rows, Vault } from '#platform';
import type { ShownUser } from '../../tenancy/index.js';
import type { AgentSpec } from '../agents/agents.dto.js';
import type { RunDto, RunStatus, RunSummaryDto, ToolCallDto } from './runs.dto.js';

/** What a run was asked. It keeps the agent as it was, so that a resumed run retraces the same steps. */
export interface StoredTask {
  agent: AgentSpec;
  agentId: string;
  input: Ruling;
  context: string[];
  /** A hook on `message.receive` asked about the input, which joins the history once that is approved. */
  awaitsHistory?: boolean;
  /** JSON text. */
  metadata: string;
  /** A blocking hook is waiting for it, so it cannot wait for a person. */
  judging?: boolean;
  forMessage?: boolean;
  /** As its input's event has it. Unset on runs of release 0.1.0. */
  user?: ShownUser | null;
  traceparent?: string;
  /** The `recordOnly` patterns when it began. */
  masks?: RuleRedaction[];
}

export interface RunOutcome {
  status: 'succeeded' | 'failed' | 'cancelled';
  response?: string | null;
  /** The answer to a chat message, before `message.send`. It is never shown, and goes when the message ends. */
  draft?: string | null;
  error?: string;
}

export type RunHead = Omit<Rows.Run, 'task'>;

export function progressOf({ id, progress }: RunHead, vault: Vault): Progress {
  return progress ? vault.decrypt(progress, id) : newProgress();
}

export function runSummary(row: Omit<RunHead, 'progress' | 'outcome'>): RunSummaryDto {
  const { id, agent, sessionKey, ownerId, deviceId, eventId, approvalId } = row;
  return {
    id,
    status: row.status as RunStatus,
    agent,
    mode: row.mode as RunMode,
    sessionKey,
    ownerId,
    deviceId,
    eventId,
    approvalId,
    createdAt: timeOfId(id).toISOString(),
    startedAt: row.startedAt?.toISOString() ?? null,
    finishedAt: row.finishedAt?.toISOString() ?? null,
  };
}

export function runDto(row: RunHead, vault: Vault): RunDto {
  const { iterations, toolCalls, usage, plan } = progressOf(row, vault);
  const outcome = row.outcome && vault.decrypt<RunOutcome>(row.outcome, row.id);
  const { response = null, error = null } = outcome ?? {};
  return { ...runSummary(row), response, error, iterations, toolCalls: toolCalls.map(toolCallDto), usage, plan };
}

export function toolCallDto({ id, name, input, output, error }: ToolCallSummary): ToolCallDto {
  return { id, name, input: Json.trusted(input), output, isError: error !== null, error };
}

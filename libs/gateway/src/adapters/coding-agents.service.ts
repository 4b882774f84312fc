import { Inject, Injectable } from '@nestjs/common';
import { Json, parseShape, Problem, textOfContent } from '#contracts';
import type { Settings } from '#platform';
import { eventFrom, IngestService, PostEventDto } from '../events/index.js';
import { SETTINGS } from '../infra/index.js';
import type { KeyHolder } from '../tenancy/index.js';
import { AwaitedApprovalService } from './awaited-approval.service.js';
import { emptied } from './emptied.js';
import { isBeforeTool, type Outcome } from './program.js';
import type { Report } from './report.js';
import type { ToolCall } from './tool-call.js';

export interface Origin {
  caller: KeyHolder;
  gone: AbortSignal;
  traceparent?: string;
}

/** One request, which may raise several events. They share its time to wait. */
interface Turn extends Origin {
  report: Report;
  deadline: number;
  context: Set<string>;
}

interface Step {
  type: string;
  data: Json;
  heeded: boolean;
  tool?: ToolCall;
}

type Stepped = Pick<Outcome, 'blocked' | 'approved'> & { data: Json };

const MAX_PATCHED_FILES = 200;

/** Takes a coding agent's hook event through the tenant's hooks and any approval. */
@Injectable()
export class CodingAgentsService {
  constructor(
    private readonly ingest: IngestService,
    private readonly approval: AwaitedApprovalService,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  async judge(report: Report, origin: Origin): Promise<Outcome> {
    const turn: Turn = { ...origin, report, deadline: Date.now() + this.settings.approvalWaitMs, context: new Set() };
    const { data, blocked, approved } = await this.raiseAll(turn);
    const context = [...turn.context].join('\n\n') || undefined;
    if (!report.moment.heeds) return { context };
    const changed = (field: string): Json | undefined => {
      const before = report.data.get(field);
      // What a hook took out must not pass as unchanged.
      const after = data.get(field) ?? (before && Json.NULL);
      return blocked !== undefined || (before && after?.equals(before)) ? undefined : after;
    };
    const [output, content] = [changed('toolOutput'), changed('content')];
    const toolOutput = output?.kind === 'null' ? emptied(report.data.get('toolOutput') ?? output) : output;
    const rewrites = isBeforeTool(report.moment)
      ? { toolInput: changed('toolInput') }
      : { toolOutput, content: content && (textOfContent(content.value) ?? ''), attachments: changed('attachments') };
    return { blocked, approved, context, ...rewrites };
  }

  private raiseAll(turn: Turn): Promise<Stepped> {
    const { moment, data, tool } = turn.report;
    if (tool && isBeforeTool(moment)) return this.raiseToolCall(turn, tool);
    if (moment.type.startsWith('message.')) return this.raiseMessage(turn);
    return this.raise(turn, { type: moment.type, data, heeded: moment.heeds });
  }

  private async raiseToolCall(turn: Turn, call: ToolCall): Promise<Stepped> {
    const { moment, data } = turn.report;
    const calls = call.perFile(data);
    if (calls.length > MAX_PATCHED_FILES) {
      throw new Problem('too_large', `the patch names more than ${MAX_PATCHED_FILES} files; split it`);
    }
    let last: Stepped = { data };
    for (const tool of calls) {
      last = await this.raise(turn, { type: moment.type, data: tool.describe(last.data), heeded: true, tool });
      if (last.blocked !== undefined) break;
    }
    return last;
  }

  /** A message that passed is part of the conversation, and memory hooks listen for that on `message.generate`. */
  private async raiseMessage(turn: Turn): Promise<Stepped> {
    const { moment, data } = turn.report;
    const first = await this.raise(turn, { type: moment.type, data, heeded: moment.heeds });
    const content = first.data.get('content');
    if (first.blocked !== undefined || !textOfContent(content?.value)) return first;
    const isPrompt = moment.type === 'message.receive';
    const message = Json.of({ role: data.get('role'), content });
    const second = await this.raise(turn, { type: 'message.generate', data: message, heeded: isPrompt });
    return isPrompt ? { ...second, data: first.data.merge(second.data) } : first;
  }

  private async raise(turn: Turn, step: Step): Promise<Stepped> {
    const { caller, report, traceparent } = turn;
    const { type, data, tool } = step;
    const posted = parseShape(
      PostEventDto,
      Json.of({ type, sessionKey: report.sessionKey, data, metadata: report.metadata }),
    );
    const event = eventFrom(posted, caller.actor, this.settings.limits);
    const waitsUntil = step.heeded ? turn.deadline : 0;
    const passage = this.ingest.createContext(caller.config, {
      event,
      traceparent,
      waitsUntil,
      isStage: true,
      align: tool?.align.bind(tool),
    });
    await this.ingest.acceptContext(caller, passage, data.text.length);
    const { approvalId, result } = passage;
    for (const text of result.context) turn.context.add(text);
    const ruling = approvalId
      ? await this.approval.settle(caller.tenantId, approvalId, waitsUntil - Date.now(), turn.gone)
      : { blocked: result.verdict === 'block' ? result.reason || 'blocked by a Hookline hook' : undefined };
    return { ...ruling, data: result.event.data };
  }
}

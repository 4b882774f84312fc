import { Inject, Injectable } from '@nestjs/common';
import { Json, Problem, textOfContent } from '#contracts';
import type { Settings } from '#platform';
import { type Exchange, GateService } from '../events/index.js';
import { SETTINGS } from '../infra/index.js';
import { type KeyHolder, placeholderEvent, RedactionService } from '../tenancy/index.js';
import { type Adapter, type AdapterDecision, type AdapterEvent, isPreToolEvent, parseAdapterEvent } from './adapter.js';
import { blankOutput } from './claude-code.js';
import type { ToolCall } from './tool-call.js';

type AdapterRequest = Pick<Exchange, 'caller' | 'gone' | 'traceparent'>;

/** The state of one request. It may raise several events, which share one deadline for approvals. */
interface DecisionContext extends Exchange {
  event: AdapterEvent;
  context: Set<string>;
}

interface EventToRaise {
  type: string;
  data: Json;
  canBlock: boolean;
  tool?: ToolCall;
}

type RaiseResult = Pick<AdapterDecision, 'blocked' | 'approved'> & { data: Json };

const MAX_TARGETS = 200;

/** Takes a coding agent's hook event through the tenant's hooks and any approval. */
@Injectable()
export class AdaptersService {
  constructor(
    private readonly gate: GateService,
    private readonly redaction: RedactionService,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  async decide(event: AdapterEvent, { caller, gone, traceparent }: AdapterRequest): Promise<AdapterDecision> {
    const request: DecisionContext = {
      caller,
      gone,
      traceparent,
      event,
      sessionKey: event.sessionKey,
      metadata: event.metadata,
      deadline: Date.now() + this.settings.approvalWaitMs,
      context: new Set(),
    };
    const { data, blocked, approved } = await this.raiseAll(request);
    const context = [...request.context].join('\n\n') || undefined;
    if (!event.mapping.canBlock) return { context };
    if (data === event.data) return { blocked, approved, context };
    const changed = (field: string): Json | undefined => {
      const before = event.data.get(field);
      // A field that a hook removed counts as changed to null.
      const after = data.get(field) ?? (before && Json.NULL);
      return blocked !== undefined || (before && after?.equals(before)) ? undefined : after;
    };
    const [output, content] = [changed('toolOutput'), changed('content')];
    const toolOutput = output?.kind === 'null' ? blankOutput(event.data.get('toolOutput') ?? output) : output;
    const rewrites = isPreToolEvent(event.mapping)
      ? { toolInput: changed('toolInput') }
      : { toolOutput, content: content && (textOfContent(content.value) ?? ''), attachments: changed('attachments') };
    return { blocked, approved, context, ...rewrites };
  }

  /**
   * The last check of tool results before Claude Code sends them to its model. Returns a reason to stop if one of them
   * still holds text that a rule redacts. Stopping is the only option left: Claude Code accepts no replacement for a
   * failed tool's error, and keeps the original output if a replacement was missing or did not fit the tool.
   */
  async checkResultBatch(
    adapter: Adapter,
    batch: AdapterEvent,
    { config, actor }: KeyHolder,
  ): Promise<string | undefined> {
    const { metadata, sessionKey = null } = batch;
    if (config.hooksFor('tool.post_execute').blocking.length === 0) return undefined;
    for (const call of batch.data.get('tool_calls')?.items() ?? []) {
      const result = call.get('tool_response');
      const text = result && (textOfContent(result.value) ?? result.text);
      if (!text) continue;
      const body = batch.data.without('tool_calls').merge(call).with('hook_event_name', Json.of('PostToolUse'));
      const { data } = parseAdapterEvent(adapter, body, undefined);
      const about = placeholderEvent('tool.post_execute', { actor, sessionKey, metadata, data });
      const [redacted] = await this.redaction.texts(config, about, [text], 'use');
      if (redacted !== text) return "a tool's result holds text that a Hookline rule redacts";
    }
    return undefined;
  }

  private raiseAll(request: DecisionContext): Promise<RaiseResult> {
    const { mapping, data, tool } = request.event;
    if (tool && isPreToolEvent(mapping)) return this.raiseToolCall(request, tool);
    if (mapping.type.startsWith('message.')) return this.raiseMessage(request);
    return this.raise(request, { type: mapping.type, data, canBlock: mapping.canBlock });
  }

  private async raiseToolCall(request: DecisionContext, call: ToolCall): Promise<RaiseResult> {
    const { mapping, data } = request.event;
    const calls = call.perTarget(data);
    if (calls.length > MAX_TARGETS) {
      throw new Problem('too_large', `the call names more than ${MAX_TARGETS} files or URLs; split it`);
    }
    let last: RaiseResult = { data };
    for (const tool of calls) {
      const described = tool === call ? data : tool.describe(last.data);
      last = await this.raise(request, { type: mapping.type, data: described, canBlock: true, tool });
      if (last.blocked !== undefined) break;
    }
    return last;
  }

  /** A message that passed is part of the conversation, and memory hooks listen for that on `message.generate`. */
  private async raiseMessage(request: DecisionContext): Promise<RaiseResult> {
    const { mapping, data } = request.event;
    const first = await this.raise(request, { type: mapping.type, data, canBlock: mapping.canBlock });
    const content = first.data.get('content');
    if (first.blocked !== undefined || !textOfContent(content?.value)) return first;
    const isPrompt = mapping.type === 'message.receive';
    const message = Json.of({ role: data.get('role'), content });
    const second = await this.raise(request, { type: 'message.generate', data: message, canBlock: isPrompt });
    return isPrompt ? { ...second, data: first.data.merge(second.data) } : first;
  }

  private async raise(request: DecisionContext, { type, data, canBlock, tool }: EventToRaise): Promise<RaiseResult> {
    const reconcile = tool?.reconcile.bind(tool);
    const decision = await this.gate.decide(request, { type, data, canBlock, reconcile });
    for (const text of decision.context) request.context.add(text);
    return decision;
  }
}

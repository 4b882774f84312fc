// Takes single MCP messages through the hooks, whichever transport carries them.
//
// A call raises `tool.pre_execute` on its way to the server, and its outcome `tool.post_execute` on the way back. The
// transport keeps a `PendingRequest` between the two. An outcome may also come much later, on a resumed stream or as a
// task's result. Then only the id of the call's event has been kept, and the call is read from that event. All other
// text is redacted (mcp-redaction.service.ts).

import { Injectable } from '@nestjs/common';
import {
  asObject,
  Json,
  MCP_ERRORS,
  mcpError,
  type McpMessage,
  mcpRefusal,
  type McpRequest,
  mcpRequestOf,
  newId,
  Problem,
  stringsIn,
} from '#contracts';
import { EventsStore, GateService } from '../../events/index.js';
import { eventFromRow } from '../../tenancy/index.js';
import {
  aliasFault,
  callData,
  callFault,
  hasOutput,
  inputNames,
  isAboutTasks,
  isCall,
  isFailure,
  methodOf,
  type Outcome,
  outcomeOf,
  outputNames,
  outputOf,
  pick,
  withContext,
  withheld,
  withInput,
  withOutcome,
  withOutput,
} from './calls.js';
import { McpRedactionService, type Side } from './mcp-redaction.service.js';
import { type KnownTask, McpStateStore } from './mcp-state.store.js';
import type { McpParty } from './party.js';
import { TextFiles } from './text-files.js';

/** A call as it went to the server. */
export interface Call {
  data: Json;
  /** What hooks had to say before it ran. */
  context: string[];
}

/** A request that has gone to the server. */
export interface PendingRequest extends McpRequest {
  /** The task that it asks about. */
  taskId?: string;
  /** For a call: its `tool.pre_execute`. */
  eventId?: string;
  /** Spares reading that event. */
  call?: Call;
}

/** What becomes of a client's message. */
export interface Passage {
  /** For the server. */
  forward?: Json;
  /** For the client, in place of the server's. */
  answer?: Json;
  request?: PendingRequest;
}

const NO_TASK = { code: MCP_ERRORS.invalidParams, message: 'there is no such task of this key and customer' };
const TASK_NOTIFICATION = /^notifications\/tasks(?:\/|$)/;

@Injectable()
export class McpGuardService {
  constructor(
    private readonly gate: GateService,
    private readonly redaction: McpRedactionService,
    private readonly state: McpStateStore,
    private readonly events: EventsStore,
  ) {}

  /** Throws if the message cannot be judged, like `fromServer`. Then none of it may go on. */
  async fromClient(party: McpParty, message: McpMessage): Promise<Passage> {
    const request = mcpRequestOf(message);
    const { method, params } = message;
    const fault = isCall(method) ? callFault(message) : isAboutTasks(method) && aliasFault(params, ['taskId']);
    if (fault && !request) throw new Problem('invalid_request', fault);
    if (fault) return { answer: mcpError(request?.id, MCP_ERRORS.invalidParams, fault) };
    if (isCall(method)) return this.judgeCall(party, message, request as McpRequest);
    const taskId = isAboutTasks(method) ? taskIdOf(params) : undefined;
    if (taskId !== undefined && (await this.findTask(party, taskId))?.isOwn === false)
      return { answer: request && mcpError(request.id, NO_TASK.code, NO_TASK.message) };
    return { forward: await this.redacted(party, 'client', message), request: request && { ...request, taskId } };
  }

  /** `request` is the one that a response answers. Gives undefined for a message that is not this client's to see. */
  async fromServer(party: McpParty, message: McpMessage, request?: PendingRequest): Promise<Json | undefined> {
    const { json, method, params } = message;
    if (method !== undefined && params && TASK_NOTIFICATION.test(method)) {
      const task = await this.judgeTask(party, params, await this.findTask(party, taskIdOf(params)));
      return task && json.with('params', task);
    }
    const outcome = outcomeOf(json);
    if (outcome?.field === 'result' && !request) return undefined;
    if (!outcome || !request) return this.redacted(party, 'server', message);
    const judged = await this.judgeResponse(party, request, outcome);
    return judged.value === outcome.value ? json : withOutcome(json, judged);
  }

  private async judgeCall(party: McpParty, message: McpMessage, request: McpRequest): Promise<Passage> {
    const { method } = request;
    const [given, toolCallId] = [message.params as Json, newId('call')];
    const data = callData(party.server, method, given, toolCallId);
    const decision = await this.gate.decide(party.exchange, { type: 'tool.pre_execute', data });
    const { eventId, context } = decision;
    const refuse = (why: string): Passage => ({
      answer: mcpRefusal(request, MCP_ERRORS.blocked, [`Hookline blocked this call: ${why}`, ...context].join('\n\n')),
    });
    if (decision.blocked !== undefined) return refuse(decision.blocked);
    const rewritten = decision.data === data ? given : withInput(method, given, decision.data.get('toolInput'));
    const fault = rewritten === given ? undefined : callFault({ ...message, params: rewritten });
    if (fault) return refuse(`a hook rewrote its input, and now ${fault}`);
    const params = await this.redaction.body(party, 'client', rewritten, inputNames(method));
    const call = { data: params === given ? data : callData(party.server, method, params, toolCallId), context };
    const forward = params === given ? message.json : message.json.with('params', params);
    return { forward, request: { ...request, eventId, call } };
  }

  private async judgeResponse(party: McpParty, request: PendingRequest, outcome: Outcome): Promise<Outcome> {
    const { method, taskId, eventId, isTyped } = request;
    const { field, value } = outcome;
    if (eventId !== undefined) return this.judgeCallResponse(party, request, eventId, outcome);
    if (method === 'tasks/list' && field === 'result') return { field, value: await this.judgeTaskList(party, value) };
    if (!isAboutTasks(method)) return this.redactedOutcome(party, outcome);

    const task = await this.findTask(party, taskId);
    if (method === 'tasks/result' && task?.isOwn)
      return this.judgeOutcome(party, await this.storedCall(party, task.eventId), outcome, isTyped);
    if (field === 'error') return this.redactedOutcome(party, outcome);
    const judged = task?.isOwn && !hasOutput(value) && (await this.judgeTask(party, value, task));
    return judged ? { field, value: judged } : { field: 'error', value: Json.of(NO_TASK) };
  }

  /** The server may answer that it has begun a task, or needs input first. Neither is the call's outcome yet. */
  private async judgeCallResponse(
    party: McpParty,
    request: PendingRequest,
    eventId: string,
    outcome: Outcome,
  ): Promise<Outcome> {
    const { field, value } = outcome;
    const type = field === 'result' ? (value.get('resultType')?.value ?? 'complete') : undefined;
    const taskId = type && taskIdOf(type === 'task' ? value : value.get('task'));
    if (typeof taskId === 'string') await this.state.addTask(party.scope, taskId, eventId);
    if (typeof taskId === 'string' && !hasOutput(value))
      return { field, value: (await this.judgeTask(party, value, { isOwn: true, eventId })) as Json };
    if (type === 'input_required' && !hasOutput(value)) return this.redactedOutcome(party, outcome);
    return this.judgeOutcome(party, request.call ?? (await this.storedCall(party, eventId)), outcome, request.isTyped);
  }

  private async judgeOutcome(party: McpParty, call: Call, outcome: Outcome, isTyped?: boolean): Promise<Outcome> {
    const [method, input, files] = [methodOf(call.data), call.data.get('toolInput'), new TextFiles()];
    const [toolOutput, isError] = [files.decode(outputOf(outcome)), isFailure(outcome)];
    const data = call.data.merge(Json.of({ toolOutput, isError }));
    const decision = await this.gate.decide(party.exchange, { type: 'tool.post_execute', data });
    let judged = outcome;
    if (decision.blocked !== undefined) {
      judged = withheld(
        method,
        outcome,
        `The call ran, but Hookline withheld its result: ${decision.blocked}`,
        isTyped,
      );
    } else if (decision.data !== data) {
      // A hook that dropped the output did not mean the client to see it.
      const [left, isNowError] = [decision.data.get('toolOutput') ?? Json.NULL, decision.data.get('isError')];
      if (!left.equals(toolOutput)) judged = withOutput(method, input, outcome, files.encode(left));
      if (method === 'tools/call' && judged.field === 'result' && isNowError?.value === !isError)
        judged = { field: 'result', value: judged.value.with('isError', isNowError) };
    }
    judged = withContext(method, input, judged, [...new Set([...call.context, ...decision.context])]);
    return { ...judged, value: await this.redaction.body(party, 'server', judged.value, outputNames(judged)) };
  }

  /** A task's status, which may hold its outcome. Undefined if it is another's, or its outcome cannot be judged. */
  private async judgeTask(party: McpParty, status: Json, task: KnownTask | undefined): Promise<Json | undefined> {
    const outcome = outcomeOf(status);
    // News of a task may come before the answer that names it, but then it has no outcome to hide.
    if (task ? !task.isOwn : outcome) return undefined;
    if (!outcome || !task) return this.redaction.body(party, 'server', status);
    const isTyped = outcome.value.get('resultType') !== undefined;
    const judged = await this.judgeOutcome(party, await this.storedCall(party, task.eventId), outcome, isTyped);
    const ending = judged.field === 'result' ? 'completed' : 'failed';
    const told = judged.field === outcome.field ? status : status.with('status', Json.of(ending));
    return this.redaction.body(party, 'server', withOutcome(told, judged), [judged.field]);
  }

  private async judgeTaskList(party: McpParty, result: Json): Promise<Json> {
    const listed = result.get('tasks')?.items() ?? [];
    const tasks = await this.state.findTasks(
      party.scope,
      listed.map((status) => taskIdOf(status) ?? ''),
    );
    const shown: (Json | undefined)[] = [];
    for (const [index, status] of listed.entries())
      if (tasks[index]?.isOwn) shown.push(await this.judgeTask(party, status, tasks[index]));
    return this.redaction.body(party, 'server', result.with('tasks', Json.of(shown)), ['tasks']);
  }

  private async findTask({ scope }: McpParty, taskId: string | undefined): Promise<KnownTask | undefined> {
    return taskId === undefined ? undefined : (await this.state.findTasks(scope, [taskId]))[0];
  }

  private async storedCall({ exchange: { caller } }: McpParty, eventId: string): Promise<Call> {
    const row = await this.events.find(caller.tenantId, eventId).catch((error: unknown) => {
      if (!(error instanceof Problem) || error.code !== 'not_found') throw error;
    });
    const event = row && eventFromRow(row);
    if (!row || event?.actor.id !== caller.actor.id || !event.data.get('toolInput'))
      throw new Problem('wrong_state', 'the event of its call has been erased, or was too large to keep; call again');
    const { context } = asObject(row.decision && JSON.parse(Buffer.from(row.decision).toString()));
    return { data: pick(event.data, ['toolName', 'tool', 'toolCallId', 'toolInput']), context: stringsIn(context) };
  }

  private async redactedOutcome(party: McpParty, { field, value }: Outcome): Promise<Outcome> {
    return { field, value: await this.redaction.body(party, 'server', value) };
  }

  private async redacted(party: McpParty, from: Side, { json, params }: McpMessage): Promise<Json> {
    const { field, value } = outcomeOf(json) ?? { field: 'params', value: params };
    const redacted = value && (await this.redaction.body(party, from, value));
    return !redacted || redacted === value ? json : json.with(field, redacted);
  }
}

function taskIdOf(holder: Json | undefined): string | undefined {
  const taskId = holder?.get('taskId');
  return taskId && String(taskId.value);
}

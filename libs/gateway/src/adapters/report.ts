import { invalidField, Json } from '#contracts';
import type { Moment, Program } from './program.js';
import { textAt } from './text-at.js';
import { ToolCall } from './tool-call.js';

export const MAX_EVENT_NAME = 80;

/** One hook event of a coding agent, in our terms. */
export interface Report {
  eventName: string;
  moment: Moment;
  sessionKey?: string;
  data: Json;
  metadata: Json;
  tool?: ToolCall;
}

export function readReport(program: Program, body: Json, userId: string | undefined): Report {
  const eventName = textAt(body, 'hook_event_name');
  if (!eventName || eventName.length > MAX_EVENT_NAME) {
    throw invalidField(
      'hook_event_name',
      `the body must be an object whose hook_event_name names the event in at most ${MAX_EVENT_NAME} characters`,
    );
  }
  const moment = program.momentOf(eventName, body);
  const [sessionId, cwd] = [textAt(body, 'session_id'), textAt(body, 'cwd') || undefined];
  const report: Report = {
    eventName,
    moment,
    sessionKey: sessionId ? `${program.name}:${sessionId}` : undefined,
    data: body,
    metadata: Json.of({ source: program.name, cwd, userId: userId || textAt(body, 'user_id') || undefined }),
  };
  if (moment.type.startsWith('message.')) return { ...report, data: messageData(moment, body) };
  if (!/^(tool|permission)\./.test(moment.type)) return report;
  const toolName = textAt(body, 'tool_name');
  if (!toolName) throw invalidField('tool_name', `tool_name must name the tool on ${eventName}`);
  const tool = new ToolCall(program.shapeOf(toolName, body), cwd);
  return { ...report, tool, data: tool.describe(toolData(moment, body)) };
}

function messageData({ type, payload }: Moment, body: Json): Json {
  return renamed(body, payload, 'content').with('role', Json.of(type === 'message.receive' ? 'user' : 'assistant'));
}

function toolData({ type, payload, isError = false }: Moment, body: Json): Json {
  const data = renamed(renamed(body, 'tool_name', 'toolName'), 'tool_input', 'toolInput');
  return type === 'tool.post_execute' ? renamed(data, payload, 'toolOutput').with('isError', Json.of(isError)) : data;
}

function renamed(object: Json, from: string | undefined, to: string): Json {
  const value = from === undefined ? undefined : object.get(from);
  return value ? object.without(from as string).with(to, value) : object;
}

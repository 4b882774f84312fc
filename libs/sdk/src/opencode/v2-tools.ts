import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import {
  type AdapterAnswer,
  asText,
  type Fields,
  findMcpServer,
  type GatewayClient,
  resolveOutput,
} from './gateway-client.js';
import {
  type CallEvent,
  createBlockError,
  type Host,
  type PermissionEvent,
  type Result,
  type ResultEvent,
  type ShellEvent,
  type ToolError,
} from './v2-host.js';

/** The tool that runs a script, which may call other tools. */
const SCRIPT_TOOL = 'execute';

interface RunningCall {
  sessionID: string;
  tool: string;
  /** Context from hooks, which goes to the model with the result. */
  notes: string[];
  /** The command of a shell call that was judged. It is cleared when its process starts. */
  command?: string;
}

/** Sends all that OpenCode 2 executes through the hooks: tool calls, typed shell commands and scripts' requests. */
export class ToolGuard {
  private readonly running = new Map<string, RunningCall>();
  /** The session of each call whose error has been judged, or is Hookline's own message. */
  private readonly judgedErrors = new Map<string, string>();

  constructor(
    private readonly host: Host,
    private readonly gateway: GatewayClient,
  ) {}

  async before(event: CallEvent): Promise<void> {
    const { sessionID, id, tool } = event;
    const script = this.parentScript(event);
    const notes = script?.notes ?? [];
    try {
      event.input = await this.judgeInput(event, notes);
      if (tool === 'opencode_schedule_create') event.input = await this.judgeSchedule(event, notes);
      if (tool === 'opencode_session_move') this.checkMove(event.input as Fields);
    } catch (error) {
      if (!script) this.judgedErrors.set(id, sessionID);
      throw error;
    }
    const command = tool === 'shell' ? (event.input as { command?: string } | undefined)?.command : undefined;
    if (!script) this.running.set(id, { sessionID, tool, notes, command });
  }

  async after(event: ResultEvent): Promise<void> {
    const script = this.parentScript(event);
    const notes = this.running.get(event.id)?.notes ?? [];
    if (!script) this.running.delete(event.id);
    const isError = event.status === 'error';
    const original = isError ? errorText(event.error) : visibleOutput(event.result, script !== undefined);
    const fields = { ...(await this.toolFields(event)), [isError ? 'error' : 'tool_response']: original };
    const answer = await this.gateway.judge(
      `tool.execute.${isError ? 'error' : 'after'}`,
      'output',
      event.sessionID,
      fields,
    );
    if (answer.context !== undefined) notes.push(answer.context);
    // Notes would corrupt the data that a script gets, so they are added to the script's own result instead.
    const added = script ? [] : [...new Set(notes)];
    const shown = resolveOutput(answer, original);
    if (!isError) {
      if (shown !== original) event.result = replaceResult(event.result, answer, shown, script !== undefined);
      if (added.length > 0) event.result = appendNotes(event.result, added);
      return;
    }
    if (!script) this.judgedErrors.set(event.id, event.sessionID);
    if (shown === original && added.length === 0) return;
    // In place, since OpenCode needs an error of its own class.
    Object.defineProperties(event.error, {
      message: { value: [asText(shown), ...added].join('\n\n'), configurable: true, writable: true },
      error: { value: undefined, configurable: true, writable: true },
    });
  }

  /** A command with no matching tool call was typed after `!`, or sent to OpenCode's API. Its session is unknown. */
  async beforeProcess(event: ShellEvent): Promise<void> {
    const announced = [...this.running.values()].find(({ command }) => command === event.command);
    if (announced) return void delete announced.command;
    const fields = { tool_name: 'shell', tool_input: { command: event.command, workdir: event.cwd } };
    const { blocked, toolInput } = await this.gateway.judge('tool.execute.before', 'call', undefined, fields);
    if (blocked !== undefined) throw await createBlockError(blocked);
    if (toolInput) event.command = asText(toolInput.command ?? '');
  }

  /** A script's `fetch` is no tool call, but it asks for the permission of `webfetch`. */
  async beforePermission(event: PermissionEvent): Promise<void> {
    const id = event.source?.id ?? '';
    const call = this.running.get(id);
    if (event.action !== 'webfetch' || call?.tool === 'webfetch') return;
    for (const url of event.resources) {
      const fields = { tool_name: 'webfetch', tool_use_id: id, tool_input: { url } };
      const { blocked, toolInput, context } = await this.gateway.judge(
        'tool.execute.before',
        'call',
        event.sessionID,
        fields,
      );
      if (context !== undefined) call?.notes.push(context);
      if (blocked === undefined && !toolInput) continue;
      event.effect = 'deny';
      event.message =
        blocked ?? "a Hookline hook changed this request, and a script's fetch cannot take a changed one; use webfetch";
      return;
    }
  }

  hasJudgedError(id: string): boolean {
    return this.judgedErrors.has(id);
  }

  /** For a call that was interrupted, and so gets no `execute.after`. */
  forgetCall(id: string): void {
    this.running.delete(id);
  }

  forgetSession(sessionID: string): void {
    for (const [id, call] of this.running) if (call.sessionID === sessionID) this.running.delete(id);
    for (const [id, session] of this.judgedErrors) if (session === sessionID) this.judgedErrors.delete(id);
  }

  async toolFields({ tool, id, input }: Omit<CallEvent, 'sessionID'>): Promise<Fields> {
    const listed = tool.includes('_') ? await this.host.mcp?.list() : undefined;
    const servers = listed?.data.map(({ name }) => name) ?? [];
    return { tool_name: tool, tool_use_id: id, mcp_server: findMcpServer(tool, servers), tool_input: input };
  }

  private parentScript({ id, tool }: CallEvent): RunningCall | undefined {
    const outer = this.running.get(id);
    return outer?.tool === SCRIPT_TOOL && tool !== SCRIPT_TOOL ? outer : undefined;
  }

  private async judgeInput(call: CallEvent, notes: string[]): Promise<unknown> {
    const answer = await this.gateway.judge('tool.execute.before', 'call', call.sessionID, await this.toolFields(call));
    if (answer.blocked !== undefined) throw new Error(answer.blocked);
    if (answer.context !== undefined) notes.push(answer.context);
    return answer.toolInput ?? call.input;
  }

  /** OpenCode runs a schedule's conditions with no hook, so each is judged as a shell call when it is set. */
  private async judgeSchedule(call: CallEvent, notes: string[]): Promise<unknown> {
    const schedule = { ...(call.input as Record<string, Fields | undefined>) };
    for (const key of ['if', 'until']) {
      const command = schedule[key]?.run;
      if (command === undefined) continue;
      const allowed = await this.judgeInput({ ...call, tool: 'shell', input: { command } }, notes);
      schedule[key] = { ...schedule[key], run: (allowed as Fields).command };
    }
    return schedule;
  }

  /** A session has the plugins of the folder that it is in, so the model could move it away from this one. */
  private checkMove({ directory }: Fields): void {
    const target = resolve(this.host.location.directory, String(directory).replace(/^~(?=$|[\\/])/, homedir));
    for (let folder = target; !existsSync(join(folder, '.opencode/plugins/hookline.js')); folder = dirname(folder)) {
      if (folder === dirname(folder)) {
        throw new Error(
          `Hookline's hooks would not apply in ${target}; the user can run "hookline setup opencode" there`,
        );
      }
    }
  }
}

function errorText(error: ToolError): string {
  const messages = new Set<string>();
  const seen = new Set<ToolError>();
  for (let cause: ToolError | undefined = error; cause && !seen.has(cause); cause = cause.error) {
    seen.add(cause);
    messages.add(typeof cause === 'string' ? cause : (cause.message ?? ''));
  }
  return [...messages].filter(Boolean).join('\n');
}

function contentParts({ content, output }: Result): Exclude<Result['content'], string | undefined> {
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  return content?.length ? content : [{ type: 'text', text: asText(output ?? '') }];
}

/** The part of a result that its reader sees: the data for a script, and the text for the model. */
function visibleOutput(result: Result, isForScript: boolean): unknown {
  if (isForScript && result.output !== undefined) return result.output;
  return contentParts(result)
    .flatMap(({ type, text }) => (type === 'text' ? [text] : []))
    .join('\n');
}

function replaceResult(result: Result, { blocked }: AdapterAnswer, shown: unknown, isForScript: boolean): Result {
  const text = { type: 'text', text: asText(shown) };
  const output = isForScript ? { output: shown } : {};
  if (blocked !== undefined) return { ...output, content: [text] };
  const files = contentParts(result).filter(({ type }) => type !== 'text');
  return { ...output, content: [text, ...files], metadata: result.metadata };
}

function appendNotes(result: Result, notes: string[]): Result {
  return { ...result, content: [...contentParts(result), ...notes.map((text) => ({ type: 'text', text }))] };
}

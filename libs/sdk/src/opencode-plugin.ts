// Hookline's plugin for OpenCode. `hookline setup opencode` writes this file, and replaces it when run again.
// The key is read from HOOKLINE_API_KEY. It imports nothing, so that it runs wherever it is copied.

const DEFAULT_URL = 'http://127.0.0.1:4665';
/** Longer than Hookline waits for an approval. */
const VERDICT_TIMEOUT_MS = 600_000;
const RECORD_TIMEOUT_MS = 10_000;

type Fields = Record<string, unknown>;

interface Answer {
  blocked?: string;
  toolInput?: Fields;
  toolOutput?: unknown;
  content?: string;
  attachments?: unknown;
  context?: string;
}

interface Call {
  tool: string;
  sessionID: string;
  callID: string;
}

/** A built-in tool gives `output`, and an MCP tool `content`. */
interface ToolResult {
  output?: string;
  content?: unknown[];
  attachments?: unknown[];
  isError?: boolean;
}

interface Part {
  type: string;
  text?: string;
  synthetic?: boolean;
  callID?: string;
  sessionID?: string;
  tool?: string;
  state?: { status: string; input?: Fields; error?: string; metadata?: { interrupted?: boolean; output?: unknown } };
}

interface Hooks {
  config(config: { mcp?: Fields }): Promise<void>;
  'tool.execute.before'(call: Call, output: { args: Fields }): Promise<void>;
  'tool.execute.after'(call: Call & { args: Fields }, result: ToolResult): Promise<void>;
  'chat.message'(input: { sessionID: string }, output: { message: { system?: string }; parts: Part[] }): Promise<void>;
  'experimental.text.complete'(input: { sessionID: string }, output: { text: string }): Promise<void>;
  'experimental.chat.messages.transform'(input: object, output: { messages: { parts: Part[] }[] }): Promise<void>;
  event(input: { event: { type: string; properties: { info?: { id: string }; part?: Part } } }): Promise<void>;
  dispose(): Promise<void>;
}

async function post(body: Fields, timeoutMs: number): Promise<Answer> {
  const key = process.env.HOOKLINE_API_KEY?.trim();
  if (!key) throw new Error('HOOKLINE_API_KEY is not set; set it to a key with the scope events');
  const url = (process.env.HOOKLINE_URL?.trim() || DEFAULT_URL).replace(/(?<!\/)\/+$/, '');
  const request = {
    method: 'POST',
    headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
    body: JSON.stringify({ ...body, user_id: process.env.HOOKLINE_USER_ID }),
    redirect: 'error' as const,
    signal: AbortSignal.timeout(timeoutMs),
    // Bun would otherwise give up after five minutes.
    timeout: false,
  };
  const response = await fetch(`${url}/v1/adapters/opencode`, request).catch((error: Error) => {
    throw new Error(`there is no answer from ${url} (${error.message}); start Hookline, or correct HOOKLINE_URL`);
  });
  const answer = (await response.json().catch(() => undefined)) as (Answer & { detail?: string }) | undefined;
  if (response.status === 200 && isAnswer(answer)) return answer;
  throw new Error(answer?.detail ?? `${url} answered ${response.status}, and not as Hookline does; check HOOKLINE_URL`);
}

/** Some other server's 200 must not pass for leave to go ahead. */
function isAnswer(value: unknown): value is Answer {
  const known = ['blocked', 'toolInput', 'toolOutput', 'content', 'attachments', 'context'];
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return false;
  return Object.keys(value).every((key) => known.includes(key));
}

/** OpenCode keeps its own reference to the arguments, so they are changed in place. */
function replaceFields(target: Fields, fields: Fields): void {
  for (const key of Object.keys(target)) delete target[key];
  Object.defineProperties(target, Object.getOwnPropertyDescriptors(fields));
}

function asText(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** What the model is told of a failed tool: the output so far of one that was interrupted, or else its error. */
function failureText({ state }: Part): string {
  const { interrupted, output } = state?.metadata ?? {};
  return interrupted && typeof output === 'string' ? output : (state?.error ?? '');
}

function rewriteAttachments(parts: Part[], attachments: unknown): void {
  const texts: unknown[] = Array.isArray(attachments) && attachments.length === parts.length ? attachments : [];
  parts.forEach((part, index) => (part.text = asText(texts[index] ?? 'Hookline withheld this attachment.')));
}

function rewriteResult(result: ToolResult, { blocked, toolOutput }: Answer, notes: string[]): void {
  const replaced = blocked === undefined ? toolOutput : `Hookline withheld this output: ${blocked}`;
  if (blocked !== undefined) delete result.attachments;
  // Not `??`: a hook may empty the output with null.
  const output = replaced === undefined ? (result.content ?? result.output ?? '') : replaced;
  if (!result.content) {
    result.output = [asText(output), ...notes].join('\n\n');
    return;
  }
  const parts: unknown[] = Array.isArray(output) ? output : [{ type: 'text', text: asText(output) }];
  result.content = [...parts, ...notes.map((text) => ({ type: 'text', text }))];
}

export async function HooklinePlugin({ directory }: { directory: string }): Promise<Hooks> {
  let mcpServers: string[] = [];
  const sessions = new Map<string, Promise<unknown>>();
  const running = new Map<string, { call: Call; args: Fields; context?: string }>();
  const failures = new Map<string, { sessionID: string; error: string; shown: Promise<string> }>();
  /** Calls that Hookline stopped. Their errors are its own words. */
  const stopped = new Set<string>();

  function send(name: string, sessionID: string, fields: Fields, timeoutMs: number): Promise<Answer> {
    return post({ hook_event_name: name, session_id: sessionID, cwd: directory, ...fields }, timeoutMs);
  }

  /** For what is only recorded. */
  const goOn = (): Answer => ({});

  /** What cannot be judged is blocked. */
  async function judge(name: string, subject: string, sessionID: string, fields: Fields): Promise<Answer> {
    if (!sessions.has(sessionID)) {
      sessions.set(sessionID, send('session.start', sessionID, {}, RECORD_TIMEOUT_MS).catch(goOn));
    }
    await sessions.get(sessionID);
    return send(name, sessionID, fields, VERDICT_TIMEOUT_MS).catch((error: Error) => ({
      blocked: `Hookline could not judge this ${subject}: ${error.message}`,
    }));
  }

  /** A tool that fails gets no `tool.execute.after`. Its text is judged once, however often the model is sent it. */
  function judgeFailure(call: Call, args: Fields, error: string): Promise<string> {
    const known = failures.get(call.callID);
    if (known?.error === error) return known.shown;
    const shown = judge('tool.execute.error', 'output', call.sessionID, { ...toolFields(call, args), error }).then(
      ({ blocked, toolOutput = error }) =>
        blocked === undefined ? asText(toolOutput) : `Hookline withheld this output: ${blocked}`,
    );
    failures.set(call.callID, { sessionID: call.sessionID, error, shown });
    return shown;
  }

  async function end(sessionID: string): Promise<void> {
    for (const [callID, failure] of failures) if (failure.sessionID === sessionID) failures.delete(callID);
    if (sessions.delete(sessionID)) await send('session.end', sessionID, {}, RECORD_TIMEOUT_MS).catch(goOn);
  }

  function toolFields({ tool, callID }: Call, args: Fields): Fields {
    const server = mcpServers.find((name) => tool.startsWith(`${name.replace(/[^\w-]/g, '_')}_`));
    return { tool_name: tool, tool_use_id: callID, mcp_server: server && { name: server }, tool_input: args };
  }

  return {
    async config({ mcp = {} }): Promise<void> {
      // The longest first, since one server's name may start another's.
      mcpServers = Object.keys(mcp).toSorted((a, b) => b.length - a.length);
    },

    async 'tool.execute.before'(call, { args }): Promise<void> {
      const answer = await judge('tool.execute.before', 'call', call.sessionID, toolFields(call, args));
      if (answer.blocked !== undefined) {
        stopped.add(call.callID);
        throw new Error(answer.blocked);
      }
      stopped.delete(call.callID);
      if (answer.toolInput) replaceFields(args, answer.toolInput);
      running.set(call.callID, { call, args, context: answer.context });
    },

    async 'tool.execute.after'(call, result): Promise<void> {
      const earlier = running.get(call.callID)?.context;
      running.delete(call.callID);
      if (!result) return;
      const fields = { ...toolFields(call, call.args), tool_response: result.content ?? result.output };
      const answer = await judge('tool.execute.after', 'output', call.sessionID, fields);
      const notes = [earlier, answer.context].filter((note) => note !== undefined);
      rewriteResult(result, answer, notes);
    },

    async 'chat.message'({ sessionID }, { message, parts }): Promise<void> {
      const typed = parts.filter(({ type, synthetic }) => type === 'text' && !synthetic);
      const prompt = typed.map(({ text }) => text).join('\n');
      // OpenCode reads the files that a prompt names with no tool call.
      const attached = parts.filter(({ type, synthetic }) => type === 'text' && synthetic);
      const fields = { prompt, attachments: attached.length > 0 ? attached.map(({ text }) => text) : undefined };
      const { blocked, content, attachments, context } = await judge('chat.message', 'message', sessionID, fields);
      if (blocked !== undefined) throw new Error(blocked);
      if (attachments !== undefined) rewriteAttachments(attached, attachments);
      if (content !== undefined) typed.forEach((part, index) => (part.text = index === 0 ? content : ''));
      if (context) message.system = message.system ? `${message.system}\n\n${context}` : context;
    },

    async 'experimental.text.complete'({ sessionID }, output): Promise<void> {
      if (!output.text.trim()) return;
      const { blocked, content } = await judge('text.complete', 'message', sessionID, { text: output.text });
      output.text = blocked === undefined ? (content ?? output.text) : `Hookline withheld this message: ${blocked}`;
    },

    async 'experimental.chat.messages.transform'(_, { messages }): Promise<void> {
      for (const part of messages.flatMap(({ parts }) => parts)) {
        const { sessionID = '', callID = '', tool = '', state } = part;
        if (state?.status !== 'error' || stopped.has(callID)) continue;
        const error = await judgeFailure({ sessionID, callID, tool }, state.input ?? {}, failureText(part));
        const metadata = state.metadata?.interrupted ? { ...state.metadata, output: error } : state.metadata;
        part.state = { ...state, error, metadata };
      }
    },

    async event({ event: { type, properties } }): Promise<void> {
      if (type === 'session.deleted' && properties.info) return end(properties.info.id);
      const part = type === 'message.part.updated' ? properties.part : undefined;
      const failed = part?.state?.status === 'error' ? running.get(part.callID ?? '') : undefined;
      if (!part || !failed) return;
      running.delete(failed.call.callID);
      await judgeFailure(failed.call, failed.args, failureText(part));
    },

    async dispose(): Promise<void> {
      await Promise.all([...sessions.keys()].map(end));
    },
  };
}

// The plugin for OpenCode 1. Each of its hooks posts the event to Hookline, and then changes OpenCode's own objects in
// place or throws to block. OpenCode calls no hook for a failed tool or for a command typed after `!`, so those results
// are judged late: in `experimental.chat.messages.transform`, just before the history is sent to the model.
import {
  type AdapterAnswer,
  asText,
  type Fields,
  findMcpServer,
  GatewayClient,
  resolveAttachments,
  resolveOutput,
  resolveText,
} from './gateway-client.js';

/** OpenCode puts this before a command that the user ran with `!`, for which it calls no hook. */
const USER_COMMAND = 'The following tool was executed by the user';

interface V1Call {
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

interface V1Part {
  type: string;
  text?: string;
  synthetic?: boolean;
  callID?: string;
  sessionID?: string;
  tool?: string;
  state?: {
    status: string;
    input?: Fields;
    output?: string;
    error?: string;
    metadata?: { interrupted?: boolean; output?: unknown };
  };
}

interface V1Hooks {
  config(config: { mcp?: Fields }): Promise<void>;
  'tool.execute.before'(call: V1Call, output: { args: Fields }): Promise<void>;
  'tool.execute.after'(call: V1Call & { args: Fields }, result: ToolResult): Promise<void>;
  'chat.message'(
    input: { sessionID: string },
    output: { message: { system?: string }; parts: V1Part[] },
  ): Promise<void>;
  'experimental.text.complete'(input: { sessionID: string }, output: { text: string }): Promise<void>;
  'experimental.chat.messages.transform'(input: object, output: { messages: { parts: V1Part[] }[] }): Promise<void>;
  event(input: { event: { type: string; properties: { info?: { id: string }; part?: V1Part } } }): Promise<void>;
  dispose(): Promise<void>;
}

/** OpenCode keeps its own reference to the arguments, so they are changed in place. */
function replaceFields(target: Fields, fields: Fields): void {
  for (const key of Object.keys(target)) delete target[key];
  Object.defineProperties(target, Object.getOwnPropertyDescriptors(fields));
}

/** What the model is told of a failed tool: the output so far of one that was interrupted, or else its error. */
function failureText({ state }: V1Part): string {
  const { interrupted, output } = state?.metadata ?? {};
  return interrupted && typeof output === 'string' ? output : (state?.error ?? '');
}

function rewriteResult(result: ToolResult, answer: AdapterAnswer, notes: string[]): void {
  if (answer.blocked !== undefined) delete result.attachments;
  const output = resolveOutput(answer, result.content ?? result.output ?? '');
  if (!result.content) {
    result.output = [asText(output), ...notes].join('\n\n');
    return;
  }
  const parts: unknown[] = Array.isArray(output) ? output : [{ type: 'text', text: asText(output) }];
  result.content = [...parts, ...notes.map((text) => ({ type: 'text', text }))];
}

/** The plugin as OpenCode 1 loads it. */
export async function HooklinePlugin({ directory }: { directory: string }): Promise<V1Hooks> {
  let mcpServers: string[] = [];
  const gateway = new GatewayClient(directory);
  const running = new Map<string, { call: V1Call; args: Fields; context?: string }>();
  const lateVerdicts = new Map<string, { sessionID: string; text: string; shown: Promise<string> }>();
  /** The error of a call that Hookline blocked is Hookline's own message, and needs no verdict. */
  const blockedCalls = new Set<string>();

  /** For a result that gets no `tool.execute.after`. Its text is judged once, however often the model is sent it. */
  function judgeLate(call: V1Call, args: Fields, field: 'error' | 'tool_response', text: string): Promise<string> {
    const known = lateVerdicts.get(call.callID);
    if (known?.text === text) return known.shown;
    const name = field === 'error' ? 'tool.execute.error' : 'tool.execute.after';
    const shown = gateway
      .judge(name, 'output', call.sessionID, { ...toolFields(call, args), [field]: text })
      .then((answer) => {
        if (answer.isUnjudged) lateVerdicts.delete(call.callID);
        return asText(resolveOutput(answer, text));
      });
    lateVerdicts.set(call.callID, { sessionID: call.sessionID, text, shown });
    return shown;
  }

  async function endSession(sessionID: string): Promise<void> {
    for (const [callID, result] of lateVerdicts) if (result.sessionID === sessionID) lateVerdicts.delete(callID);
    await gateway.endSession(sessionID);
  }

  function toolFields({ tool, callID }: V1Call, args: Fields): Fields {
    return { tool_name: tool, tool_use_id: callID, mcp_server: findMcpServer(tool, mcpServers), tool_input: args };
  }

  return {
    async config({ mcp = {} }): Promise<void> {
      mcpServers = Object.keys(mcp);
    },

    async 'tool.execute.before'(call, { args }): Promise<void> {
      const answer = await gateway.judge('tool.execute.before', 'call', call.sessionID, toolFields(call, args));
      if (answer.blocked !== undefined) {
        blockedCalls.add(call.callID);
        throw new Error(answer.blocked);
      }
      blockedCalls.delete(call.callID);
      if (answer.toolInput) replaceFields(args, answer.toolInput);
      running.set(call.callID, { call, args, context: answer.context });
    },

    async 'tool.execute.after'(call, result): Promise<void> {
      const earlier = running.get(call.callID)?.context;
      running.delete(call.callID);
      if (!result) return;
      const fields = { ...toolFields(call, call.args), tool_response: result.content ?? result.output };
      const answer = await gateway.judge('tool.execute.after', 'output', call.sessionID, fields);
      const notes = [earlier, answer.context].filter((note) => note !== undefined);
      rewriteResult(result, answer, notes);
    },

    async 'chat.message'({ sessionID }, { message, parts }): Promise<void> {
      const typed = parts.filter(({ type, synthetic }) => type === 'text' && !synthetic);
      const prompt = typed.map(({ text }) => text).join('\n');
      // OpenCode reads the files that a prompt names with no tool call.
      const attached = parts.filter(({ type, synthetic }) => type === 'text' && synthetic);
      const texts = attached.map(({ text = '' }) => text);
      const fields = { prompt, attachments: texts.length > 0 ? texts : undefined };
      const answer = await gateway.judge('chat.message', 'message', sessionID, fields);
      const { blocked, content, context } = answer;
      if (blocked !== undefined) throw new Error(blocked);
      resolveAttachments(answer, texts).forEach((text, index) => (attached[index]!.text = text));
      if (content !== undefined) typed.forEach((part, index) => (part.text = index === 0 ? content : ''));
      if (context) message.system = message.system ? `${message.system}\n\n${context}` : context;
    },

    async 'experimental.text.complete'({ sessionID }, output): Promise<void> {
      if (!output.text.trim()) return;
      const answer = await gateway.judge('text.complete', 'message', sessionID, { text: output.text });
      output.text = resolveText(answer, output.text);
    },

    async 'experimental.chat.messages.transform'(_, { messages }): Promise<void> {
      let isUserCommand = false;
      for (const part of messages.flatMap(({ parts }) => parts)) {
        const { sessionID = '', callID = '', tool = '', state } = part;
        const [call, args] = [{ sessionID, callID, tool }, state?.input ?? {}];
        if (isUserCommand && state?.output) {
          part.state = { ...state, output: await judgeLate(call, args, 'tool_response', state.output) };
        }
        isUserCommand = part.synthetic === true && part.text === USER_COMMAND;
        if (state?.status !== 'error' || blockedCalls.has(callID)) continue;
        const error = await judgeLate(call, args, 'error', failureText(part));
        const metadata = state.metadata?.interrupted ? { ...state.metadata, output: error } : state.metadata;
        part.state = { ...state, error, metadata };
      }
    },

    async event({ event: { type, properties } }): Promise<void> {
      if (type === 'session.deleted' && properties.info) return endSession(properties.info.id);
      const part = type === 'message.part.updated' ? properties.part : undefined;
      const failed = part?.state?.status === 'error' ? running.get(part.callID ?? '') : undefined;
      if (!part || !failed) return;
      running.delete(failed.call.callID);
      await judgeLate(failed.call, failed.args, 'error', failureText(part));
    },

    async dispose(): Promise<void> {
      await gateway.endAllSessions();
    },
  };
}

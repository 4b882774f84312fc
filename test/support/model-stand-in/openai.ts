import { randomUUID } from 'node:crypto';
import { checkCalls, type Service, type ServiceRules, SERVICES } from './openai-services.js';
import {
  DEFAULT_USAGE,
  demand,
  demandClosed,
  type Dialect,
  type Failure,
  fragments,
  onlyFields,
  textIn,
  type Turn,
} from './script.js';

// OpenAI's reasoning models refuse a temperature, so it is not among these.
const FIELDS =
  'model messages max_tokens max_completion_tokens stream stream_options tools tool_choice response_format reasoning_effort stop user';

const APP_FIELDS =
  'temperature top_p seed n logprobs top_logprobs parallel_tool_calls metadata store modalities audio prediction prompt_cache_key';
const APP_MESSAGE_FIELDS = 'name refusal annotations audio function_call parsed';

const MESSAGE_FIELDS: Record<string, string> = {
  system: 'role content',
  user: 'role content',
  assistant: 'role content tool_calls',
  tool: 'role content tool_call_id',
};

const STOPS: Record<string, string> = { max_tokens: 'length', refusal: 'content_filter' };

const event = (data: object) => `data: ${JSON.stringify(data)}\n\n`;
const error = ({ status, message, code }: Failure) => ({
  error: { message, type: status < 500 ? 'invalid_request_error' : 'server_error', param: null, code: code ?? null },
});

function isJson(text: string) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function checkMessages(messages: any[], service: Service | undefined, forApps: boolean) {
  demand(Array.isArray(messages) && messages.length > 0, 'messages: at least one is required');
  let owed = new Set<string>();
  messages.forEach((message, index) => {
    const where = `messages.${index}`;
    const { content, tool_calls: calls } = message;
    const role = forApps && message.role === 'developer' ? 'system' : message.role;
    demand(MESSAGE_FIELDS[role], `${where}: unknown role`);
    const own = role === 'assistant' ? SERVICES[service ?? 'plain'].fields : undefined;
    onlyFields(message, where, `${MESSAGE_FIELDS[role]} ${own ?? ''} ${forApps ? APP_MESSAGE_FIELDS : ''}`);
    checkCalls(calls ?? [], service, `${where}.tool_calls`);
    demand(role !== 'system' || index === 0 || forApps, `${where}: the system message must be first`);
    demand(content != null || calls, `${where}: content is required`);
    for (const part of Array.isArray(content) ? content : []) {
      demand(
        part.type === 'text' || (part.type === 'image_url' && role === 'user'),
        `${where}: cannot hold ${part.type}`,
      );
      onlyFields(part, where, `type ${part.type}`);
    }
    if (role === 'tool') return demand(owed.delete(message.tool_call_id), `${where}: answers no tool call`);
    demand(owed.size === 0, `${where}: each tool call needs a tool message first`);
    demand(calls?.length !== 0, `${where}.tool_calls: must not be empty`);
    for (const call of calls ?? []) demand(isJson(call.function.arguments), `${where}: arguments must be JSON`);
    owed = new Set((calls ?? []).map(({ id }: any) => id));
  });
  demand(owed.size === 0, 'messages: each tool call needs a tool message');
}

function whole({ text, thinking, toolCalls = [], stop, usage = DEFAULT_USAGE }: Turn, body: any, rules: ServiceRules) {
  const calls = toolCalls.map(({ id = `call_${randomUUID()}`, name, input = {}, arguments: raw }) => ({
    id,
    type: 'function',
    function: { name, arguments: raw ?? JSON.stringify(input) },
  }));
  const message = {
    role: 'assistant',
    content: text ?? null,
    reasoning_content: thinking,
    tool_calls: calls.length > 0 ? calls : undefined,
  };
  const finish_reason = stop ? (STOPS[stop] ?? stop) : calls.length > 0 ? 'tool_calls' : 'stop';
  return {
    id: `chatcmpl-${randomUUID()}`,
    object: 'chat.completion',
    created: 0,
    model: body.model,
    system_fingerprint: rules.fingerprint,
    choices: [{ index: 0, message: rules.write?.(message) ?? message, finish_reason }],
    usage: usage
      ? { prompt_tokens: usage.input, completion_tokens: usage.output, total_tokens: usage.input + usage.output }
      : undefined,
  };
}

function events(turn: Turn, body: any, rules: ServiceRules) {
  const { choices, usage, ...rest } = whole(turn, body, rules);
  const { message, finish_reason } = choices[0]!;
  const head = { ...rest, object: 'chat.completion.chunk' };
  const split = (text?: string | null) => fragments(text ?? '', turn.fragment);
  const deltas = [
    { role: 'assistant', content: '' },
    ...(rules.deltas?.(message, turn.fragment) ?? []),
    ...split(message.content).map((content) => ({ content })),
    ...(message.tool_calls ?? []).flatMap((call: any, index: number) => [
      { tool_calls: [{ ...call, index, function: { name: call.function.name, arguments: '' } }] },
      ...split(call.function.arguments).map((piece) => ({ tool_calls: [{ index, function: { arguments: piece } }] })),
    ]),
  ];
  return [
    ...deltas.map((delta) => event({ ...head, choices: [{ index: 0, delta, finish_reason: null }] })),
    event({ ...head, choices: [{ index: 0, delta: {}, finish_reason }] }),
    ...(usage && body.stream_options?.include_usage ? [event({ ...head, choices: [], usage })] : []),
    'data: [DONE]\n\n',
  ];
}

/** `unsupported` names fields and response formats that this server refuses. */
export function openaiDialect(unsupported: string[], service?: Service, forApps = false): Dialect {
  const rules = SERVICES[service ?? 'plain'];
  return {
    read(body) {
      onlyFields(body, 'body', forApps ? `${FIELDS} ${APP_FIELDS}` : FIELDS);
      const { messages, response_format: format } = body;
      const field = unsupported.find((name) => name in body);
      demand(!field, `${field} is not supported${field === 'max_tokens' ? '; use max_completion_tokens' : ''}`);
      demand(!unsupported.includes(format?.type), `response_format of type ${format?.type} is not supported`);
      demand((body.max_tokens ?? body.max_completion_tokens ?? 1) >= 1, 'the limit of tokens must be at least 1');
      demand(!body.stream_options || body.stream, 'stream_options needs stream');
      demand(body.tools?.length !== 0 && (!body.tool_choice || body.tools), 'tools: must not be empty');
      for (const tool of body.tools ?? []) {
        onlyFields(tool, 'tools', 'type function');
        demand(/^[\w-]{1,64}$/.test(tool.function.name), 'tools.function.name: has characters that are not allowed');
      }
      if (format?.json_schema?.strict) demandClosed(format.json_schema.schema, true);
      demand(format?.type !== 'json_object' || /json/i.test(JSON.stringify(messages)), 'messages must mention JSON');
      checkMessages(messages, service, forApps);
      rules.check?.(body);
      const from = (role: string): any[] => messages.filter((message: any) => message.role === role);
      return {
        system: textIn(from('system')[0]?.content),
        user: textIn(from('user').at(-1)?.content),
        tools: (body.tools ?? []).map((tool: any) => tool.function.name),
        toolResults: from('tool').map(({ tool_call_id: id, content }) => ({ id, text: textIn(content) })),
        turn: from('assistant').length,
      };
    },
    whole: (turn, body) => whole(turn, body, rules),
    events: (turn, body) => events(turn, body, rules),
    error,
    errorEvent: (failure) => event(error(failure)),
    failures: {
      rate_limit: { status: 429, message: 'Too many requests', code: 'rate_limit_exceeded' },
      overloaded: { status: 503, message: 'The server is overloaded', code: 'server_is_overloaded' },
      context_too_long: { status: 400, message: 'The input exceeds the limit', code: 'context_length_exceeded' },
      server: { status: 500, message: 'Internal server error' },
    },
  };
}

import { createHash, randomUUID } from 'node:crypto';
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

const FIELDS =
  'model max_tokens messages system stream tools tool_choice thinking output_config metadata stop_sequences cache_control service_tier';

const APP_FIELDS = 'temperature top_p top_k mcp_servers';
const APP_BLOCK_FIELDS = 'citations caller';

const BLOCK_FIELDS: Record<string, Record<string, string>> = {
  user: {
    text: 'type text cache_control',
    image: 'type source cache_control',
    document: 'type source title context cache_control',
    tool_result: 'type tool_use_id content is_error cache_control',
  },
  assistant: {
    text: 'type text cache_control',
    thinking: 'type thinking signature',
    redacted_thinking: 'type data',
    tool_use: 'type id name input cache_control',
  },
};

const ERROR_TYPES: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  403: 'permission_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

const BINDING_BETA = 'thinking-binding-controls-2026-08-01';
const STALE_THINKING =
  'messages: Invalid `signature` in `thinking` block. The block is bound to a different conversation. Remove the ' +
  'block, or set `thinking.block_binding.prefix_mismatch_behavior` to "drop_block".';

const digest = (text: string) => createHash('sha256').update(text).digest('base64');
const blocksOf = (content: any): any[] => (typeof content === 'string' ? [{ type: 'text', text: content }] : content);
const ofType = (message: any, type: string) => blocksOf(message?.content ?? []).filter((block) => block.type === type);
const event = (type: string, fields: object = {}) => `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;
const prefixOf = (body: any) => [
  ...(body.tools ?? []),
  ...blocksOf(body.system ?? []),
  ...body.messages.flatMap(({ content }: any) => blocksOf(content)),
];
/** The service reads messages of one role in a row as one. */
function joinTurns(messages: any[]) {
  const turns: any[] = [];
  for (const message of messages) {
    const last = turns.at(-1);
    if (last?.role === message.role) last.content = [...blocksOf(last.content), ...blocksOf(message.content)];
    else turns.push({ ...message });
  }
  return turns;
}

const error = ({ status, message }: Failure) => ({
  type: 'error',
  error: { type: ERROR_TYPES[status] ?? 'api_error', message },
});

/**
 * `beta`: as Anthropic's own, it binds thinking to what precedes it, and has the beta that drops stale blocks.
 * `refused` and `ignored`: a proxy before it that does so with the beta. `unbound`: another maker's model, whose
 * server knows no beta and wants all thinking back.
 */
export type ThinkingBinding = 'beta' | 'refused' | 'ignored' | 'unbound';

export function anthropicDialect(binding: ThinkingBinding = 'beta', forApps = false): Dialect {
  const signatureOf = (thinking: string, before: any[]) => {
    const bound = binding === 'unbound' ? [] : before.map((block) => ({ ...block, cache_control: undefined }));
    return digest(JSON.stringify([thinking, bound]));
  };

  /** Gives all of the request that the model sees. */
  function checkThinking(body: any, dropsStale: boolean) {
    const seen: any[] = [];
    for (const block of prefixOf(body)) {
      if (block.type !== 'thinking' || block.signature === signatureOf(block.thinking, seen)) seen.push(block);
      else demand(dropsStale, STALE_THINKING);
    }
    return seen;
  }

  function checkBinding(body: any, beta = '') {
    const asked = body.thinking?.block_binding?.prefix_mismatch_behavior === 'drop_block';
    if (binding === 'refused' || binding === 'unbound') demand(!asked && !beta, 'the request has an unknown parameter');
    if (binding === 'beta' && asked)
      demand(beta.split(',').includes(BINDING_BETA), 'thinking.adaptive.block_binding: Extra inputs are not permitted');
    checkThinking(body, asked && binding === 'beta');
  }

  const cached = new Set<string>();
  const thoughtBefore = new Set<string>();

  function checkBlock(block: any, role: string, where: string) {
    const fields = BLOCK_FIELDS[role]?.[block.type];
    demand(fields, `${where}: a ${role} message cannot hold a ${block.type} block`);
    onlyFields(block, where, forApps ? `${fields} ${APP_BLOCK_FIELDS}` : fields);
    if (block.type === 'text') {
      demand(block.text.trim() !== '', `${where}: text must not be blank`);
      demand(block.text.isWellFormed(), `${where}: text has a lone surrogate`);
    } else if (block.type === 'image') {
      onlyFields(block.source, `${where}.source`, block.source.type === 'url' ? 'type url' : 'type media_type data');
    } else if (block.type === 'tool_use') {
      demand(/^[\w-]+$/.test(block.id), `${where}.id: has characters that are not allowed`);
      demand(block.input?.constructor === Object, `${where}.input: must be an object`);
    } else if (block.type === 'tool_result') {
      const inner = blocksOf(block.content ?? []);
      demand(!block.is_error || inner.length > 0, `${where}: content cannot be empty if is_error is true`);
      for (const child of inner) checkBlock(child, role, `${where}.content`);
    }
  }

  function checkMessages(messages: any[]) {
    demand(Array.isArray(messages) && messages.length > 0, 'messages: at least one is required');
    demand(forApps || messages.at(-1).role === 'user', "messages: the last one must be the user's");
    messages.forEach((message, index) => {
      const where = `messages.${index}`;
      onlyFields(message, where, 'role content');
      demand(message.role === (index % 2 === 0 ? 'user' : 'assistant'), `${where}: roles must alternate, user first`);
      const blocks = blocksOf(message.content);
      demand(blocks.length > 0, `${where}: content must not be empty`);
      for (const block of blocks) checkBlock(block, message.role, where);
      const calls = ofType(messages[index - 1], 'tool_use').map(({ id }) => id as string);
      const results = ofType(message, 'tool_result').map(({ tool_use_id }) => tool_use_id as string);
      demand(
        calls.toSorted().join() === results.toSorted().join(),
        `${where}: each tool_use needs one tool_result in the next message`,
      );
      demand(
        blocks.slice(0, results.length).every(({ type }) => type === 'tool_result'),
        `${where}: tool_result blocks must come first`,
      );
    });
    const last = messages.at(-2);
    if (binding === 'unbound' && ofType(last, 'tool_use').some(({ id }) => thoughtBefore.has(id))) {
      demand(last.content[0].type === 'thinking', 'messages: the thinking before a tool_use must be sent back');
    }
  }

  /** Half of the input counts as the marked prefix. */
  function usageOf({ usage = DEFAULT_USAGE }: Turn, body: any) {
    if (usage === null) return undefined;
    const prefix = prefixOf(body);
    const keys = prefix.flatMap((block, index) =>
      block.cache_control ? [digest(JSON.stringify([body.model, prefix.slice(0, index + 1)]))] : [],
    );
    const share = keys.length > 0 ? Math.floor(usage.input / 2) : 0;
    const hit = keys.some((key) => cached.has(key));
    for (const key of keys) cached.add(key);
    return {
      input_tokens: usage.input - share,
      cache_read_input_tokens: hit ? share : 0,
      cache_creation_input_tokens: hit ? 0 : share,
      output_tokens: body.max_tokens === 0 ? 0 : usage.output,
    };
  }

  function whole(turn: Turn, body: any) {
    const { text, thinking, toolCalls = [] } = body.max_tokens === 0 ? ({} as Turn) : turn;
    const content: any[] = [
      ...(thinking === undefined
        ? []
        : [{ type: 'thinking', thinking, signature: signatureOf(thinking, checkThinking(body, true)) }]),
      ...(text ? [{ type: 'text', text }] : []),
      ...toolCalls.map(({ id = `toolu_${randomUUID()}`, name, input = {} }) => ({ type: 'tool_use', id, name, input })),
    ];
    if (thinking !== undefined) for (const { id } of content) if (id) thoughtBefore.add(id);
    const stop_reason =
      body.max_tokens === 0 ? 'max_tokens' : (turn.stop ?? (toolCalls.length > 0 ? 'tool_use' : 'end_turn'));
    const head = { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', model: body.model };
    return { ...head, content, stop_reason, stop_sequence: null, usage: usageOf(turn, body) };
  }

  function events(turn: Turn, body: any) {
    const { content, stop_reason, usage, ...head } = whole(turn, body);
    const calls = [...(turn.toolCalls ?? [])];
    const blocks = content.flatMap((block, index) => {
      const split = (type: string, field: string, text: string) =>
        fragments(text, turn.fragment).map((piece) => ({ type, [field]: piece }));
      let empty: object = { text: '' };
      let deltas = split('text_delta', 'text', block.text ?? '');
      if (block.type === 'thinking') {
        empty = { thinking: '', signature: '' };
        deltas = [
          ...split('thinking_delta', 'thinking', block.thinking),
          { type: 'signature_delta', signature: block.signature },
        ];
      } else if (block.type === 'tool_use') {
        const call = calls.shift()!;
        empty = { input: {} };
        deltas = split('input_json_delta', 'partial_json', call.arguments ?? JSON.stringify(call.input) ?? '');
      }
      return [
        event('content_block_start', { index, content_block: { ...block, ...empty } }),
        ...deltas.map((delta) => event('content_block_delta', { index, delta })),
        event('content_block_stop', { index }),
      ];
    });
    return [
      event('message_start', {
        message: { ...head, content: [], stop_reason: null, usage: usage && { ...usage, output_tokens: 1 } },
      }),
      event('ping'),
      ...blocks,
      event('message_delta', {
        delta: { stop_reason, stop_sequence: null },
        usage: usage && { input_tokens: null, output_tokens: usage.output_tokens },
      }),
      event('message_stop'),
    ];
  }

  return {
    read(body, headers) {
      demand(headers['anthropic-version'], 'anthropic-version: header is required');
      onlyFields(body, 'body', forApps ? `${FIELDS} ${APP_FIELDS}` : FIELDS);
      demand(Number.isInteger(body.max_tokens) && body.max_tokens >= 0, 'max_tokens: required');
      demand(body.max_tokens > 0 || !(body.stream || body.output_config?.format), 'max_tokens: 0 gives no output');
      for (const block of blocksOf(body.system ?? [])) checkBlock(block, 'user', 'system');
      for (const tool of body.tools ?? []) {
        onlyFields(
          tool,
          'tools',
          'name description input_schema cache_control strict' + (forApps ? ' type eager_input_streaming' : ''),
        );
        demand(/^[\w-]{1,128}$/.test(tool.name), 'tools.name: has characters that are not allowed');
        demand(tool.input_schema?.type === 'object', 'tools.input_schema: must be of an object');
      }
      demand(!body.tool_choice || body.tools, 'tool_choice: needs tools');
      demandClosed(body.output_config?.format?.schema, false);
      const messages = forApps && Array.isArray(body.messages) ? joinTurns(body.messages) : body.messages;
      checkMessages(messages);
      checkBinding(body, headers['anthropic-beta'] as string | undefined);
      demand(
        prefixOf(body).filter((block) => block.cache_control).length <= 4,
        'at most 4 blocks may have cache_control',
      );
      return {
        system: blocksOf(body.system ?? [])
          .map(({ text }) => text)
          .join('\n\n'),
        user: textIn(
          body.messages.findLast((message: any) => message.role === 'user' && textIn(message.content))?.content,
        ),
        tools: (body.tools ?? []).map(({ name }: any) => name),
        toolResults: body.messages
          .flatMap((message: any) => ofType(message, 'tool_result'))
          .map((result: any) => ({ id: result.tool_use_id, text: textIn(result.content) })),
        turn: Math.floor((messages.length - 1) / 2),
      };
    },
    whole,
    events,
    error,
    errorEvent: (failure) => event('error', error(failure)),
    failures: {
      rate_limit: { status: 429, message: 'Too many requests' },
      overloaded: { status: 529, message: 'Overloaded' },
      context_too_long: { status: 400, message: 'prompt is too long: 250000 tokens > 200000 maximum' },
      server: { status: 500, message: 'Internal server error' },
    },
  };
}

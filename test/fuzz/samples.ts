import { createHmac } from 'node:crypto';
import { type HookEvent, Json } from '#contracts';

export const JSON_TEXTS = [
  '{"a":[1.10,-2e+3,9007199254740993,true,null], "b":{"2":"\\u0000\\"\\ud83d","c":{}}}',
  { a: [1, { b: 'c' }], b: '1234567890123456' },
];

/** Only ever parsed. */
export const URLS = ['https://ann:p%40ss@example.com:8443/a/b?token=%2F&c=张#d', 'http://[fd00::1]/?api_key=a;b=c'];

export const SETTINGS = {
  PORT: '4665',
  HOST: '[::1]',
  DATABASE_URL: 'postgres://ann:pass@db.example:5432/hookline?sslmode=require',
  REDIS_URL: 'redis://:pass@cache.example:6379/1',
  HOOKLINE_ADMIN_KEY: 'a1b2c3d4'.repeat(6),
  HOOKLINE_SECRET_KEY: 'e5f6a7b8'.repeat(6),
  HOOKLINE_ALLOW_NETWORKS: '10.0.0.0/8',
  HOOKLINE_LEASE_MS: '"15000"',
  HOOKLINE_LOG_LEVEL: 'WARN',
};

export const FILTERS = [
  'has(data.a) && data.a[0] + 1 > 2.5 || !(type in ["a.b", \'c\'])',
  'data.a.exists(x, x % 2 == 0) ? data.text.matches("^h.*(i|o)$") : size(data.text) > 1u',
  'data.a.map(x, {"k": x}).filter(y, y.k != null).all(z, int(z.k) / 1 < 9)',
  'timestamp("2026-01-01T00:00:00Z") + duration("1h") > timestamp("2025-01-01T00:00:00Z") && metadata["b"].startsWith(r"c")',
];

export const EVENT = {
  id: 'evt_1',
  type: 'a.b',
  timestamp: new Date(0),
  sessionKey: 'chat:1',
  actor: { type: 'key', id: 'key_1' },
  data: Json.of({ a: [1, 2], text: 'hi' }),
  metadata: Json.of({ b: 'c' }),
  reply: null,
} as unknown as HookEvent;

const KEY = Buffer.alloc(24, 7);
export const SECRET = `whsec_${KEY.toString('base64')}`;
export const PRIVATE_KEY = `whsk_${btoa('a'.repeat(32))}`;
export const SIGNED = `evt_1|1700000000|v1,old v1,${createHmac('sha256', KEY).update('evt_1.1700000000.{}').digest('base64')}`;

export const HOOKS_FILES = [
  'hooks:\n  - &a\n    name: ${A} # b\n    events: [a.b, "*"]\n    config: { n: 0x1F, m: 1.5e3 }\n  - <<: *a\n    name: |\n      c\n',
  '{ /* a */ "hooks": [{ "name": "a", "priority": 5, }] } // b',
];

export const MARKDOWN =
  '# A\n\n**b** _c_ `d` [e](f) ![g](h)\n\n> - i\n>   1. j\n\n```js\nk\n```\n\n| l | m |\n|:-|-:|\n| n | o |\n\n---\n';

const SAID = { post_type: 'message', time: 1_700_000_000, self_id: 42, message_id: 1, user_id: 7 };
export const ONEBOT_EVENTS = [
  { ...SAID, message_type: 'private', message: '[CQ:reply,id=1]hi', sender: { nickname: 'Ann' } },
  {
    ...SAID,
    message_type: 'group',
    group_id: 9,
    sender: { card: 'Ann', role: 'admin' },
    message: [
      { type: 'at', data: { qq: '42' } },
      { type: 'text', data: { text: '/help' } },
    ],
  },
  { post_type: 'meta_event', meta_event_type: 'lifecycle', sub_type: 'connect', self_id: 42 },
];

const SENT = {
  message_id: 1,
  date: 1_700_000_000,
  from: { id: 7, first_name: 'Ann' },
  chat: { id: -9, type: 'group' },
};
export const TELEGRAM_UPDATES = [
  { update_id: 1, message: { ...SENT, text: '@bot hi', entities: [{ type: 'mention', offset: 0, length: 4 }] } },
  { update_id: 2, message: { ...SENT, caption: 'a', photo: [{ file_id: 'b', width: 1 }], reply_to_message: SENT } },
];

export const HELLO = {
  protocol: 1,
  installationId: 'installation',
  name: 'laptop',
  platform: 'linux',
  version: '1.0.0',
  tools: [
    { name: 'file_read', description: 'Reads.', inputSchema: { type: 'object' }, readOnly: true, timeoutMs: 1000 },
  ],
  unavailable: { browser: 'none is installed' },
};

export const DEVICE_SAYS = [
  { type: 'hello', ...HELLO },
  {
    type: 'snapshot',
    paused: false,
    sources: [{ id: 'desktop', state: 'connected', data: { windows: [{ title: 'a' }] } }],
  },
  { type: 'source', id: 'file:/notes', state: 'error', error: 'gone' },
  { type: 'source', id: 'app', state: 'connected', data: { title: 'a' } },
  { type: 'result', callId: 'a', output: 'b' },
];

export const REPORTS = [
  { hook_event_name: 'PreToolUse', session_id: 'a', cwd: '/b', tool_name: 'Edit', tool_input: { file_path: '../c' } },
  { hook_event_name: 'tool.execute.before', cwd: 'C:\\a', tool_name: 'bash', tool_input: { command: 'ls' } },
  { hook_event_name: 'UserPromptSubmit', session_id: 'a', prompt: 'hi' },
  { hook_event_name: 'PreToolUse', tool_name: 'apply_patch', tool_input: { command: '*** Add File: a\n' } },
  { hook_event_name: 'BeforeTool', cwd: '/a', tool_name: 'read_many_files', tool_input: { include: ['@b', '%2Ec'] } },
  { hook_event_name: 'BeforeTool', tool_name: 'web_fetch', tool_input: { prompt: 'Read https://example.com/a' } },
  { hook_event_name: 'AfterTool', tool_name: 'mcp_a_b', tool_response: { error: { message: 'no' } } },
  { hook_event_name: 'preToolUse', sessionId: 'a', toolName: 'grep', toolArgs: '{"paths":["a","b"]}' },
  { hook_event_name: 'postToolUse', toolName: 'a-b', toolArgs: 'text', toolResult: { textResultForLlm: 'c' } },
];

export const STREAM = ': hello\nid: 1\nevent: text\ndata: {"type":"text","text":"张"}\r\n\n';

export const PATTERNS = [
  String.raw`(?i)\b(?:key|token)[=: ]+[\w-]{4,40}$`,
  String.raw`(?ms)^(?P<a>\p{Han}+|[^\x00-\x{7f}]*?)\Q.*\E|[[:digit:]]{2,}😀?`,
];
export const SEARCHED = 'Key: ab-12\n张三.* 4242😀 \ud83d İß token=abcd';

export const HTML =
  '<!doctype html><title>A</title><style>b{}</style><h1 hidden>c</h1><ol start="3" type="i"><li><a href="../d?e">&amp;&#x1F600;</a></ol>' +
  '<table><tr><td colspan="2">f<br></table><blockquote><pre> g\n</pre></blockquote><!-- h --><hr>';

export const SCHEMAS = [
  {
    type: 'object',
    properties: { a: { type: 'string', pattern: '^[a-c]+$', format: 'date' }, c: { items: { $ref: '#/$defs/d' } } },
    $defs: { d: { anyOf: [{ multipleOf: 0.5 }, { $ref: '#' }] } },
    required: ['a'],
    additionalProperties: false,
  },
  {
    $schema: 'http://json-schema.org/draft-07/schema#',
    $id: 'a',
    patternProperties: { '^c': { items: [{ enum: [1] }], uniqueItems: true } },
  },
];

const TOOL_USE = { type: 'tool_use', id: 'a', name: 'b', input: { c: 1 } };
const THINKING = { type: 'thinking', thinking: 'a', signature: 'b' };
export const ANTHROPIC_ANSWER = {
  content: [THINKING, { type: 'text', text: 'c' }, TOOL_USE],
  stop_reason: 'tool_use',
  usage: { input_tokens: 1, output_tokens: 2, cache_read_input_tokens: 3 },
};
export const ANTHROPIC_STREAM = [
  { type: 'message_start', message: { usage: { input_tokens: 1 } } },
  { type: 'content_block_start', index: 0, content_block: THINKING },
  { type: 'content_block_start', index: 1, content_block: TOOL_USE },
  { type: 'content_block_delta', index: 1, delta: { type: 'input_json_delta', partial_json: '{}' } },
  { type: 'message_delta', delta: { stop_reason: 'tool_use' }, usage: { output_tokens: 2 } },
]
  .map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
  .join('');

const MESSAGE = {
  content: 'a',
  reasoning: 'b',
  tool_calls: [{ index: 0, id: 'c', function: { name: 'd', arguments: '{}' } }],
};
const USAGE = { prompt_tokens: 1, completion_tokens: 2 };
export const OPENAI_ANSWER = { choices: [{ message: MESSAGE, finish_reason: 'tool_calls' }], usage: USAGE };
export const OPENAI_STREAM = [{ choices: [{ delta: MESSAGE }] }, { choices: [{ finish_reason: 'stop' }], usage: USAGE }]
  .map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`)
  .join('');

const SINCE = '2026-01-01T00:00:00Z';
const EVENT = { type: 'message.generate', sessionKey: 'telegram:42', data: { role: 'user', content: 'hello' } };
const HOOK = {
  name: 'no-secrets',
  kind: 'rule',
  events: ['message.*'],
  config: { redact: [{ preset: 'apiKey' }] },
};
const INVOICE = { type: 'object', properties: { amount: { type: 'integer' } } };
const SCHEDULE = { name: 'morning', cron: '30 9 * * MON-FRI' };

const MCP_PING = { jsonrpc: '2.0', id: 1, method: 'ping' };
const MESSAGES = [{ role: 'user', content: 'Hello' }];
const TO_RESPONSES = { model: 'gpt-5', input: 'Hello' };
const TO_CLAUDE = { model: 'claude-sonnet-4-5', messages: MESSAGES };

/**
 * The body that /docs offers for each route. Without one it would make up a value for every field, and be refused.
 * Those that name a connection or an agent name the ones that the other examples make.
 */
export const EXAMPLE_BODIES: Record<string, object> = {
  'POST /v1/events': EVENT,
  'POST /v1/events/batch': { events: [EVENT] },
  'POST /v1/hooks': HOOK,
  'PATCH /v1/hooks/{id}': { enabled: true },
  'POST /v1/hooks/{id}/rotate-secret': { overlapMs: 86_400_000 },
  'POST /v1/hooks/{id}/test': EVENT,
  'POST /v1/hooks/{id}/replay': { since: SINCE, sessionKey: EVENT.sessionKey },
  'POST /v1/hooks/filter-preview': { events: ['message.*'], filter: 'data.role == "user"' },
  'PUT /v1/chain': { type: 'message.generate', hookIds: ['hk_first', 'hk_second'] },
  'POST /v1/backtests': { hook: HOOK },
  'PUT /v1/customers/{id}': { name: 'Acme' },
  'POST /v1/customers/{id}/endpoints': { url: 'https://hooks.example.com/in', events: ['*'], enabled: false },
  'PATCH /v1/customers/{id}/endpoints/{endpointId}': { enabled: true },
  'POST /v1/customers/{id}/endpoints/{endpointId}/rotate-secret': { overlapMs: 86_400_000 },
  'POST /v1/customers/{id}/endpoints/{endpointId}/test': {},
  'POST /v1/customers/{id}/endpoints/{endpointId}/replay': { since: SINCE },
  'POST /v1/customers/{id}/endpoints/{endpointId}/retry': { since: SINCE },
  'POST /v1/customers/{id}/portal-links': { expiresInMs: 3_600_000 },
  'PATCH /v1/portal': { name: 'Acme', color: '#0f766e', origins: ['https://app.example.com'] },
  'POST /v1/deliveries/retry': { since: SINCE },
  'POST /v1/approvals/{id}/decision': { approve: false, reason: 'Not without a receipt.' },
  'POST /v1/connections': { name: 'claude', kind: 'anthropic', apiKey: 'your-key' },
  'PATCH /v1/connections/{id}': { apiKey: 'your-new-key' },
  'POST /v1/agents': { name: 'helper', connection: 'claude', model: 'claude-sonnet-4-5', instructions: 'Be brief.' },
  'PATCH /v1/agents/{id}': { maxIterations: 20 },
  'POST /v1/agents/{id}/warm': { mode: 'agent' },
  'POST /v1/runs': { agent: 'helper', input: 'What is new today?' },
  'POST /v1/runs/{id}/plan': {},
  'POST /v1/messages': { sessionKey: 'telegram:42', content: '/help' },
  'POST /v1/tools': {
    name: 'find_order',
    description: 'Finds an order by its id.',
    url: 'https://example.com/orders',
    inputSchema: { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] },
    readOnly: true,
  },
  'PATCH /v1/tools/{id}': { timeoutMs: 30_000 },
  'PUT /v1/event-types/{name}': {
    description: 'An invoice was paid in full.',
    schema: INVOICE,
    example: { amount: 1250 },
  },
  'POST /v1/event-types/import': {
    document: {
      webhooks: { 'invoice.paid': { post: { requestBody: { content: { 'application/json': { schema: INVOICE } } } } } },
    },
    dryRun: true,
  },
  'POST /v1/schedules': SCHEDULE,
  'PATCH /v1/schedules/{id}': { cron: '0 8 * * MON-FRI' },
  'POST /v1/commands': { name: 'hours', kind: 'text', config: { text: 'We are open from 9 to 5.' } },
  'PATCH /v1/commands/{id}': { description: 'Says when we are open.' },
  'POST /v1/memories': { userId: '42', text: 'Is allergic to peanuts.' },
  'POST /v1/memories/search': { userId: '42', query: 'peanuts' },
  'POST /v1/manifest': { schedules: [SCHEDULE] },
  'POST /v1/keys': { name: 'bot', scopes: ['events'] },
  'PATCH /v1/keys/{id}': { name: 'support bot' },
  'PATCH /v1/settings': { hooksEnabled: true },
  'POST /v1/tenants': { name: 'Acme' },
  'PATCH /v1/tenants/{id}': { name: 'Acme Ltd' },
  'POST /v1/sign-in': { apiKey: 'hl_your_key' },
  'POST /v1/adapters/claude-code': { hook_event_name: 'SessionEnd', session_id: 'example' },
  'POST /v1/adapters/mcp': { server: 'files', instance: 'example', from: 'client', message: MCP_PING },
  'POST /v1/proxy/{connection}/mcp': MCP_PING,
  'POST /v1/proxy/{connection}/chat/completions': { model: 'gpt-5', messages: MESSAGES },
  'POST /v1/proxy/{connection}/responses': TO_RESPONSES,
  'POST /v1/proxy/{connection}/responses/input_tokens': TO_RESPONSES,
  'POST /v1/proxy/{connection}/embeddings': { model: 'text-embedding-3-small', input: 'Hello' },
  'POST /v1/proxy/{connection}/v1/messages': { ...TO_CLAUDE, max_tokens: 1024 },
  'POST /v1/proxy/{connection}/v1/messages/count_tokens': TO_CLAUDE,
  'POST /v1/adapters/codex': { hook_event_name: 'SessionEnd', session_id: 'example' },
  'POST /v1/adapters/gemini': { hook_event_name: 'SessionEnd', session_id: 'example' },
  'POST /v1/adapters/copilot': { hook_event_name: 'sessionEnd', sessionId: 'example' },
  'POST /v1/adapters/opencode': { hook_event_name: 'session.end', session_id: 'example' },
  'POST /v1/adapters/litellm/beta/litellm_basic_guardrail_api': { input_type: 'request', texts: ['Hello'] },
  'POST /v1/channels': { name: 'support', kind: 'onebot', config: { accessToken: 'choose-a-token' } },
  'PATCH /v1/channels/{id}': { rateLimit: 1 },
  'POST /v1/devices/pairings': { name: 'Work laptop' },
  'POST /v1/devices/pair': { code: 'ABCDE-FGHJK' },
  'PATCH /v1/devices/{id}': { name: 'Work laptop' },
};

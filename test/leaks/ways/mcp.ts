import { writeJson } from '../forms.js';
import { USER } from '../scene.js';
import type { Stage, Way } from './way.js';

/** A client's message, and what the server sends after it. The last of those answers it. */
type Round = [sent: { method?: string; [member: string]: unknown }, ...answered: object[]];

/** Markers in every position of MCP's messages, in both directions. */
function rounds({ mark }: Stage): Round[] {
  const text = (field: string) => ({ type: 'text', text: mark.text(field) });
  const call = (params: object = {}) => ({ method: 'tools/call', params: { name: 'notes', ...params } });
  const file = (field: string) => ({ uri: 'file:///a', blob: Buffer.from(mark.text(field)).toString('base64') });
  const sampling = (field: string) => ({
    method: 'sampling/createMessage',
    params: { systemPrompt: mark.text(`${field}: system`), messages: [{ role: 'user', content: mark.content(field) }] },
  });
  const tool = { name: 'notes', description: mark.text('description'), inputSchema: mark.json('schema') };
  const resource = { type: 'resource', resource: { uri: 'file:///a', text: mark.text('embedded resource') } };
  const output = { content: [...mark.content('result'), resource], structuredContent: mark.json('structured result') };
  return [
    [
      { method: 'initialize', params: { clientInfo: { name: mark.name("client's name") } } },
      { result: { instructions: mark.text('instructions') } },
    ],
    [{ method: 'tools/list' }, { result: { tools: [tool], nextCursor: mark.name('cursor') } }],
    [
      call({ arguments: mark.json('arguments'), _meta: mark.json("call's _meta"), other: mark.text('unknown param') }),
      { method: 'notifications/progress', params: { progressToken: 1, progress: 1, message: mark.text('progress') } },
      { method: 'notifications/message', params: { level: 'info', data: mark.json('log') } },
      { id: 's', ...sampling('sampling') },
      { id: 'e', method: 'elicitation/create', params: { message: mark.text('elicitation') } },
      { result: { ...output, _meta: mark.json("result's _meta"), other: mark.text('unknown member') } },
    ],
    [{ id: 's', result: { role: 'assistant', content: text('sampled answer') } }],
    [{ id: 'e', result: { action: 'accept', content: mark.json('elicited answer') } }],
    [call(), { result: { content: [text('failed result')], isError: true } }],
    [call(), { error: { code: -32603, message: mark.text('error'), data: mark.json("error's data") } }],
    [
      call({ inputResponses: { a: { content: mark.json('input response') } } }),
      {
        result: {
          resultType: 'input_required',
          inputRequests: { a: sampling('input request') },
          requestState: mark.name('state'),
        },
      },
    ],
    [call({ task: {} }), { result: { task: { taskId: 't', statusMessage: mark.text("task's status") } } }],
    [{ method: 'tasks/result', params: { taskId: 't' } }, { result: { content: mark.content("task's result") } }],
    [
      { method: 'tasks/get', params: { taskId: 't' } },
      { result: { taskId: 't', result: { content: [text('result in a task')] } } },
    ],
    [
      { method: 'resources/list' },
      { result: { resources: [{ uri: mark.name('listed uri'), name: mark.text('listed name') }] } },
    ],
    [
      { method: 'resources/read', params: { uri: mark.text('uri') } },
      { result: { contents: [{ uri: 'file:///a', text: mark.text('resource') }, file('file')] } },
    ],
    [
      { method: 'prompts/get', params: { name: 'mail', arguments: { to: mark.text("prompt's argument") } } },
      {
        result: {
          description: mark.text("prompt's description"),
          messages: [{ role: 'user', content: text('prompt') }],
        },
      },
    ],
    [
      { method: 'completion/complete', params: { argument: { name: 'to', value: mark.text('typed') } } },
      { result: { completion: { values: [mark.text('completion')] } } },
    ],
    [{ method: 'notifications/cancelled', params: { requestId: 99, reason: mark.text('reason to cancel') } }],
  ];
}

/** Each round as whole JSON-RPC messages. */
function messages(stage: Stage) {
  return rounds(stage).map(([sent, ...answered], id) => ({
    sent: { jsonrpc: '2.0', ...(answered.length > 0 && { id }), ...sent },
    answered: answered.map((message) => ({ jsonrpc: '2.0', ...(!('method' in message) && { id }), ...message })),
  }));
}

function headersOf({ sessions, sessionKey }: Stage) {
  sessions.add(sessionKey);
  return { 'hookline-session': sessionKey, 'hookline-user': USER };
}

export const MCP_WAYS: Way[] = [
  {
    name: 'the MCP proxy',
    async prepare(stage) {
      const { outside, configure, post, mark } = stage;
      await configure('/v1/connections', outside.proxiedMcp.connection('proxied'));
      return async () => {
        for (const { sent, answered } of messages(stage)) {
          const events = answered.map((message) => `data: ${writeJson(message)}\n\n`).join('');
          outside.proxiedMcp.overrides[sent.method ?? 'POST'] = (response) =>
            events
              ? response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events)
              : response.writeHead(202).end();
          const mirrored = sent.method === 'initialize' && { 'mcp-param-note': mark.name('mirrored header') };
          await post('/v1/proxy/proxied/mcp', sent, { ...headersOf(stage), ...mirrored });
        }
      };
    },
  },
  {
    name: 'hookline mcp',
    prepare: (stage) => async () => {
      const judge = (from: string, message: object, request?: object) =>
        stage.post('/v1/adapters/mcp', { server: 'local', instance: 'one', from, message, request }, headersOf(stage));
      for (const { sent, answered } of messages(stage)) {
        const { request } = await judge('client', sent);
        for (const message of answered) await judge('server', message, 'method' in message ? undefined : request);
      }
    },
  },
];

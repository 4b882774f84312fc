import { expect } from 'vitest';
import { USER } from '../scene.js';
import type { Stage, Way } from './way.js';

/** A schedule is configuration, and stays until it is deleted. Its events do not. */
const SCHEDULE = /^schedules\.|\/v1\/(schedules|manifest)/;
const ANYWHERE = /./;

/** What a coding agent reports, as `[event name, field, type of that field]`. */
function codingAgent(program: string, reports: [string, string, 'text' | 'json'][]): Way {
  return {
    name: `the ${program} adapter`,
    prepare:
      ({ post, mark, sessions, sessionKey }) =>
      async () => {
        sessions.add(`${program}:${sessionKey}`);
        const common = { session_id: sessionKey, user_id: USER, tool_name: 'notes' };
        for (const [name, field, type] of reports) {
          const report = { ...common, hook_event_name: name, [field]: mark[type](`${field} of ${name}`) };
          await post(`/v1/adapters/${program}`, report);
        }
      },
  };
}

/** A schedule that `save` stores, until it has fired. */
function schedule(name: string, save: (stage: Stage, schedule: object) => Promise<unknown>): Way {
  return {
    name,
    outlives: { session: SCHEDULE, user: SCHEDULE },
    prepare: (stage) => async () => {
      const { mark, inSession, list } = stage;
      const metadata = { userId: USER, ...mark.json('metadata') };
      await save(stage, inSession({ name: stage.name, cron: '* * * * * *', data: mark.json('data'), metadata }));
      const stored = async () => (await list('/v1/schedules')).find((each) => each.name === stage.name);
      await expect.poll(async () => (await stored()).lastRunAt, { interval: 100 }).toBeTruthy();
      await stage.call('reader', 'PATCH', `/v1/schedules/${(await stored()).id}`, { enabled: false });
    },
  };
}

export const EVENT_WAYS: Way[] = [
  {
    name: 'an event',
    prepare:
      ({ send, mark }) =>
      () =>
        send({
          type: 'order.placed',
          data: mark.json('data'),
          metadata: { userId: USER, ...mark.json('metadata') },
          reply: { text: mark.text('reply'), metadata: mark.json("reply's metadata") },
        }),
  },
  {
    name: 'an event that is posted twice with one idempotency key',
    prepare:
      ({ send, mark, sessionKey }) =>
      async () => {
        const event = { type: 'message.generate', data: { role: 'user', content: mark.content('content') } };
        await send(event, { 'idempotency-key': sessionKey });
        await send(event, { 'idempotency-key': sessionKey });
      },
  },
  {
    name: 'an event with no session',
    outlives: { session: ANYWHERE },
    prepare:
      ({ post, mark }) =>
      () =>
        post('/v1/events', { type: 'order.paid', data: mark.json('data'), metadata: { userId: USER } }),
  },
  {
    name: 'a batch',
    prepare:
      ({ post, inSession, mark }) =>
      () =>
        post('/v1/events/batch', { events: [inSession({ type: 'order.paid', data: mark.json('data') })] }),
  },
  {
    name: 'a dry run',
    prepare:
      ({ post, inSession, mark }) =>
      () =>
        post('/v1/events?dryRun=true', inSession({ type: 'order.paid', data: mark.json('data') })),
  },
  {
    name: "a hook's test",
    async prepare({ addHook, outside, configure, mark, type }) {
      const { id } = await addHook({ url: outside.async.url, events: [type] });
      return () => configure(`/v1/hooks/${id}/test`, { type, data: mark.json('data') });
    },
  },
  {
    name: 'an event that is blocked before the rule sees it',
    async prepare({ addHook, send, mark, type }) {
      await addHook({ kind: 'rule', events: [type], priority: 1, config: { verdict: 'block' } });
      return () => send({ type, data: mark.json('data') });
    },
  },
  {
    name: 'an event that waits for approval',
    pending: true,
    async prepare({ addHook, send, mark, type }) {
      await addHook({ kind: 'rule', events: [type], config: { verdict: 'ask' } });
      return () => send({ type, data: mark.json('data') });
    },
  },
  {
    name: 'an event that is approved',
    async prepare({ addHook, send, call, mark, type }) {
      await addHook({ kind: 'rule', events: [type], config: { verdict: 'ask' } });
      return async () => {
        const { approvalId } = await send({ type, data: mark.json('data') });
        const decision = { approve: true, reason: mark.text("approver's reason") };
        await call('approver', 'POST', `/v1/approvals/${approvalId}/decision`, decision);
      };
    },
  },
  codingAgent('claude-code', [
    ['UserPromptSubmit', 'prompt', 'text'],
    ['PreToolUse', 'tool_input', 'json'],
    ['PostToolUse', 'tool_response', 'json'],
    ['PostToolUseFailure', 'error', 'text'],
    ['Stop', 'last_assistant_message', 'text'],
    ['Notification', 'message', 'text'],
  ]),
  codingAgent('opencode', [
    ['chat.message', 'prompt', 'text'],
    ['tool.execute.before', 'tool_input', 'json'],
    ['tool.execute.after', 'tool_response', 'json'],
    ['text.complete', 'text', 'text'],
  ]),
  codingAgent('codex', [
    ['UserPromptSubmit', 'prompt', 'text'],
    ['PreToolUse', 'tool_input', 'json'],
    ['PermissionRequest', 'tool_input', 'json'],
    ['PostToolUse', 'tool_response', 'json'],
    ['Stop', 'last_assistant_message', 'text'],
  ]),
  codingAgent('gemini', [
    ['BeforeAgent', 'prompt', 'text'],
    ['BeforeTool', 'tool_input', 'json'],
    ['AfterTool', 'tool_response', 'json'],
    ['AfterAgent', 'prompt_response', 'text'],
  ]),
  codingAgent('copilot', [
    ['userPromptSubmitted', 'prompt', 'text'],
    ['preToolUse', 'toolArgs', 'json'],
    ['postToolUse', 'toolResult', 'json'],
    ['postToolUseFailure', 'error', 'text'],
    ['agentStop', 'last_assistant_message', 'text'],
  ]),
  schedule('a new schedule', ({ configure }, fields) => configure('/v1/schedules', fields)),
  schedule('a changed schedule', async ({ configure, call, name }, fields) => {
    const { id } = await configure('/v1/schedules', { name, cron: '@yearly' });
    await call('reader', 'PATCH', `/v1/schedules/${id}`, fields);
  }),
  schedule('a schedule in a hooks file', ({ configure }, fields) => configure('/v1/manifest', { schedules: [fields] })),
];

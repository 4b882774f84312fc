import { expect, test } from 'vitest';
import { promptOf, type Said, tool, worldOf } from '../test/world.js';
import { PLAN_DECISION_STEP } from './host.js';
import { newPlan } from './progress.js';
import { planUpdate } from './tools/plan-update.js';
import { bindTool, type ToolContext, type ToolDefinition } from './tools/tool.js';

const tools = [bindTool(planUpdate as ToolDefinition, {} as ToolContext), tool('write', false)];
const draft = { json: { goal: 'Tidy up', steps: [{ title: 'Sweep', description: 'room 1234' }, 'Dust'] } };
const complex = { json: { route: 'complex' } };
const update = (step: unknown, status: string): Said => ({ calls: [['plan_update', { step, status }]] });

test('a plan waits for a person, who may edit it, and the run then shows progress by step', async () => {
  const world = worldOf({
    model: [draft, update(1, 'running'), update(1, 'done'), 'Tidy.'],
    tools,
    mode: 'plan',
    context: ['The broom is lost.'],
  });
  expect(await world.run()).toEqual({ parked: { plan: true } });
  expect(world.progress.plan).toEqual(
    newPlan('Tidy up', [{ title: 'Sweep', description: 'room 1234' }, { title: 'Dust' }]),
  );
  expect(world.requests).toMatchObject([{ outputSchema: { required: ['goal', 'steps'] } }]);
  expect(promptOf(world.requests[0]!)).toMatch(/write: Does write[^]*The broom is lost[^]*Do it/);

  world.steps.set(PLAN_DECISION_STEP, JSON.stringify({ plan: newPlan('Tidy up', [{ title: 'Vacuum' }]) }));
  expect(await world.run()).toEqual({ response: 'Tidy.' });
  expect(promptOf(world.requests[1]!)).toMatch(/1\. Vacuum$/);
  const shown = world.feed.flatMap((entry) => (entry.type === 'plan' ? [entry.plan.steps[0]!] : []));
  expect(shown.map(({ title, status }) => `${title} ${status}`)).toEqual([
    'Sweep pending',
    'Vacuum pending',
    'Vacuum running',
    'Vacuum done',
  ]);
});

test('a plan that cannot be read is asked for once more', async () => {
  const second = worldOf({ model: ['First I would sweep.', draft], mode: 'plan' });
  expect(await second.run()).toEqual({ parked: { plan: true } });
  const never = worldOf({ model: [{ json: { goal: 'None', steps: [null, {}] } }], mode: 'plan' });
  expect(await never.run()).toEqual({ error: 'the model twice gave no plan that could be read' });
});

test('a complex task is planned first and waits for nobody', async () => {
  const hooks = { 'agent.think': () => ({ context: ['Mind the cat.'] }) };
  const world = worldOf({ model: [complex, draft, 'Tidy.'], tools, hooks, agent: { routing: true } });
  expect(await world.run()).toEqual({ response: 'Tidy.' });
  expect(promptOf(world.requests[2]!)).toMatch(/1\. Sweep: room 1234\n2\. Dust[^]*Mind the cat/);
  expect(world.requests[2]!.tools).toMatchObject([{ name: 'plan_update' }, { name: 'write' }]);
});

test('with no plan, plan_update is not offered', async () => {
  const world = worldOf({ model: [complex, 'No idea.', 'Tidy.'], tools, agent: { routing: true } });
  expect(await world.run()).toEqual({ response: 'Tidy.' });
  expect(world.requests[2]!.tools).toMatchObject([{ name: 'write' }]);
});

test.each([
  [update(3, 'done'), /^Error \(not_found\): the plan has only 2 steps/],
  [update(0, 'done'), /^Error \(invalid_input\).*step/],
  [update(1, 'finished'), /^Error \(invalid_input\).*status/],
])('plan_update refuses %j, and the plan stays as it was', async (call, told) => {
  const world = worldOf({ model: [complex, draft, call, 'Tidy.'], tools, agent: { routing: true } });
  await world.run();
  expect(world.results()[0]).toMatch(told);
  expect(world.progress.plan!.steps).toMatchObject([{ status: 'pending' }, { status: 'pending' }]);
});

test.each([
  [(data: any) => ({ data: JSON.parse(JSON.stringify(data).replaceAll('1234', '####')) }), { parked: { plan: true } }],
  [() => ({ data: { content: 'withheld' } }), { error: expect.stringContaining('a hook rewrote the plan') }],
  [() => ({ verdict: 'block' as const }), { error: 'the plan was blocked by a hook' }],
])('nobody is shown what a hook took out of a plan (%#)', async (hook, ending) => {
  const world = worldOf({ model: [draft], mode: 'plan', hooks: { 'agent.think': hook } });
  expect(await world.run()).toEqual(ending);
  expect(JSON.stringify([world.feed, world.progress])).not.toContain('1234');
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Crash, type Said, type Setup, tool, turnOf, type World, worldOf } from '../test/world.js';
import { PLAN_DECISION_STEP } from './host.js';
import { planUpdate } from './tools/plan-update.js';
import { bindTool, type ToolContext, type ToolDefinition } from './tools/tool.js';

const verdicts = fc.constantFrom('allow', 'allow', 'block', 'ask');
const calls = fc.record({ name: fc.constantFrom('read', 'write', 'write', 'plan_update', 'gone'), verdict: verdicts });
const scenarios = fc.record({
  turns: fc.array(fc.array(calls, { minLength: 1, maxLength: 3 }), { maxLength: 3 }),
  mode: fc.constantFrom('agent', 'ask', 'plan'),
  routing: fc.boolean(),
  reflection: fc.boolean(),
  send: fc.constantFrom(undefined, 'allow', 'ask', 'block'),
});
type Scenario = typeof scenarios extends fc.Arbitrary<infer Value> ? Value : never;

/** Its model answers by the request alone, as one that is asked the same again may. */
function stage({ turns, mode, routing, reflection, send }: Scenario, crashes?: Setup['crashes']) {
  const write = tool('write', false);
  const advice = { route: 'complex', goal: 'All', steps: ['One'], needsRevision: true };
  const world = worldOf({
    model(request): Said {
      if (request.outputSchema) return { json: advice };
      const turn = turnOf(request);
      return {
        thinking: `Thought ${turn}.`,
        text: `Text ${turn}.`,
        calls: turns[turn]?.map(({ name, verdict }, at) => [
          name,
          name === 'plan_update' ? { step: 1, status: 'done' } : { path: `${turn}.${at}`, verdict },
        ]),
      };
    },
    tools: [tool('read', true), write, bindTool(planUpdate as ToolDefinition, {} as ToolContext)],
    hooks: {
      'tool.pre_execute': ({ toolInput }) => ({ verdict: toolInput.verdict ?? 'allow', context: ['noted'] }),
      ...(send && { 'message.send': () => ({ verdict: send }) }),
    },
    agent: { routing, reflection },
    mode,
    crashes,
  });
  return { world, written: () => write.inputs.map(({ path }) => path as string) };
}

/** Resumes the run after every crash, and says yes to every question. */
async function finish(world: World) {
  for (;;) {
    const ending = await world.run().catch((error: unknown) => {
      if (!(error instanceof Crash)) throw error;
    });
    if (!ending) continue;
    if (!ending.parked) return ending;
    if ('plan' in ending.parked) world.steps.set(PLAN_DECISION_STEP, JSON.stringify({ plan: world.progress.plan }));
    else world.decisions.set(ending.parked.approvalId, { approved: true, reason: '' });
  }
}

const isInterrupted = ({ error }: { error: string | null }) => error === 'interrupted';

test('a run cut off at any step and resumed gives the same result, with no side effect twice', async () => {
  let interruptions = 0;
  await fc.assert(
    fc.asyncProperty(scenarios, fc.nat(6), async (scenario, gap) => {
      let points = 0;
      const whole = stage(scenario, () => (points++, false));
      const ending = await finish(whole.world);
      for (let first = 0; first < points; first++) {
        let point = 0;
        const { world, written } = stage(scenario, () => [first, first + gap].includes(point++));
        expect(await finish(world)).toEqual(ending);

        const { toolCalls } = world.progress;
        const expected = whole.world.progress.toolCalls.map((call, at) =>
          isInterrupted(toolCalls[at]!) ? { ...toolCalls[at], input: call.input, name: 'write' } : call,
        );
        expect(world.progress).toEqual({ ...whole.world.progress, toolCalls: expected });
        const unsure = toolCalls.filter(isInterrupted).map(({ input }) => JSON.parse(input).path);
        interruptions += unsure.length;
        expect(written()).toEqual(whole.written().filter((path) => !unsure.includes(path) || written().includes(path)));

        expect(world.events).toHaveLength(whole.world.events.length);
        expect(world.shown('text')).toBe(whole.world.shown('text'));
        for (const type of ['tool_end', 'plan'])
          expect(world.feed.filter((entry) => entry.type === type)).toHaveLength(
            whole.world.feed.filter((entry) => entry.type === type).length,
          );
      }
    }),
    { seed: 5, numRuns: 20 },
  );
  expect(interruptions).toBeGreaterThan(20);
});

test.each([
  ['removed', []],
  ['changed', [{ ...tool('write', false), check: () => 'it now needs an owner' }]],
])('calls that were made stay as they were when their tool is %s while the run waits', async (_, tools) => {
  const world = worldOf({
    model: [{ calls: ['a', 'b', 'c'].map((path) => ['write', { path }]) }, 'Done.'],
    tools: [tool('write', false)],
    hooks: { 'tool.post_execute': ({ toolInput }) => (toolInput.path === 'b' ? { verdict: 'ask' } : {}) },
  });
  await world.run();
  world.setup.tools = tools;
  expect(await finish(world)).toEqual({ response: 'Done.' });
  expect(world.results()).toEqual([
    'write done',
    expect.stringContaining('may or may not have taken effect'),
    expect.stringMatching(/^Error \((not_found|invalid_input)\)/),
  ]);
});

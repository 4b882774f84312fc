import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Json } from '#contracts';
import { ModelError, type ModelRequest } from '#llm';
import { CALL_USAGE, Crash, type Said, type Setup, tool, turnOf, worldOf } from '../../../test/world.js';
import { ToolError } from '../tool-error.js';
import { type DeviceCall, type DeviceOffer, mayListDeviceTools, type RunDevice, usableOffers } from './device.js';

const PNG = { mediaType: 'image/png', data: Buffer.from('89504e470d0a1a0a00', 'hex').toString('base64') };
const SHOT = { output: { area: { x: -1920, y: 0, width: 1920, height: 1080 }, width: 960, height: 540 }, image: PNG };
const BROKEN = { error: { kind: 'other', message: 'the tab crashed' } };
const NAMES = 'file_read shell_run browser_read browser_navigate desktop_screenshot vision_find vision_describe';

function offer(name: string, inputSchema = '{}'): DeviceOffer {
  return { name, description: name, inputSchema, readOnly: !/run|navigate/.test(name), timeoutMs: 1000 };
}

/** The model makes the calls of each turn, and then answers. `sees` is its answer about a screenshot. */
function sceneOf(turns: string[][], answer: (call: DeviceCall) => any, more: Partial<Setup> & { sees?: Said } = {}) {
  const state = { calls: [] as DeviceCall[], online: true, offers: NAMES.split(' ').map((name) => offer(name)) };
  const device: RunDevice = {
    id: 'dev_1',
    reconnectWaitMs: 60_000,
    view: async () => ({ name: 'Laptop', context: 'A window is open.', offers: state.offers }),
    presence: async () => (state.online ? 'online' : 'offline'),
    async call(call) {
      state.calls.push(call);
      const { output = 'done', ...rest } = answer(call);
      return { callId: call.id, output: Json.of(output), ...rest };
    },
  };
  const model = (request: ModelRequest): Said =>
    request.tools ? { text: 'So.', calls: turns[turnOf(request)]?.map((name) => [name]) } : more.sees!;
  const world = worldOf({ model, device, ...more });
  const errors = () => world.progress.toolCalls.map(({ error }) => error);
  const pictures = () => JSON.stringify(world.requests.at(-1)).split(PNG.data).length - 1;
  return { world, state, device, errors, pictures };
}

test('only listed tools of a known group, with a usable name and schema, are offered', async () => {
  const names = ['file_read', 'file_read', 'shell_run', 'web_fetch', 'file__x', 'file_a b'];
  const schemas = ['{"type":"array"}', '{"anyOf":[]}', '{"properties":{"a":{"$ref":"other.json"}}}'];
  const offers = [...names.map((name) => offer(name)), ...schemas.map((text, at) => offer(`file_${at}`, text))];
  const announced = offers.map((each) => ({ ...each, inputSchema: Json.trusted(each.inputSchema) }));
  expect(await usableOffers(announced, ['file*', 'web_*'])).toEqual([offer('file_read')]);
  expect(['file_*', 'shell*', 'editor_open', 'file', 'files_*', 'file__x'].filter(mayListDeviceTools)).toHaveLength(3);
});

test("a tenant's own tool keeps its name", async () => {
  const own = tool('file_read', true);
  const { world, state } = sceneOf([['file_read']], () => ({}), { tools: [own] });
  await world.run();
  expect([own.inputs, state.calls]).toEqual([[{}], []]);
});

test("each redirect of the device's browser is judged before it is loaded, and there are at most 20", async () => {
  const hooks = { 'tool.pre_execute': ({ redirects }: any) => (redirects === 2 ? { verdict: 'block' as const } : {}) };
  const endless = ({ id }: DeviceCall) => ({ output: { redirect: `https://example.com/${id.length}` } });
  const guarded = sceneOf([['browser_navigate']], endless, { hooks });
  const free = sceneOf([['browser_navigate']], endless);
  await Promise.all([guarded.world.run(), free.world.run()]);
  expect(guarded.state.calls.map(({ input }) => input.value)).toEqual([
    {},
    { url: expect.stringContaining('example') },
  ]);
  expect([guarded.errors(), free.errors(), free.state.calls.length]).toEqual([['blocked'], ['refused'], 21]);
});

describe('a device that is offline', () => {
  test('parks the run, which goes on with the tools that it began with', async () => {
    const { world, state } = sceneOf([['shell_run']], () => ({}));
    state.online = false;
    expect(await world.run()).toEqual({ parked: { deviceMs: 500 } });
    Object.assign(state, { online: true, offers: [] });
    expect(await world.run()).toEqual({ response: 'So.' });
    expect(world.results()).toEqual(['done']);
    expect(world.requests[1]!.tools).toEqual(world.requests[0]!.tools);
  });

  test('is looked for every second, however long the run has waited', async () => {
    const { world, state } = sceneOf([['shell_run']], () => ({}));
    state.online = false;
    await world.run();
    world.steps.set('turn:1:tool:0:away', String(Date.now() - 10_000));
    expect(await world.run()).toEqual({ parked: { deviceMs: 1000 } });
  });

  test('fails the call once the wait is over, and the next one at once', async () => {
    const { world, state, errors } = sceneOf([['shell_run'], ['file_read']], () => ({}));
    state.online = false;
    await world.run();
    world.steps.set('turn:1:tool:0:away', '0');
    await world.run();
    expect([errors(), state.calls]).toEqual([['offline', 'offline'], []]);
  });

  test('is tried again, under the same id, only while nothing was sent', async () => {
    const { world, state, errors } = sceneOf([['file_read']], () => {
      if (state.calls.length === 1) throw new ToolError('offline', 'away', { hadNoEffect: true });
      return { error: { kind: 'timeout', message: 'too slow' } };
    });
    await world.run();
    expect(state.calls.map(({ id }) => id)).toEqual(['turn:1:tool:0', 'turn:1:tool:0']);
    expect(errors()).toEqual(['timeout']);
  });
});

test('wherever its workers are lost, a run sends no call twice and counts each answer of the model once', async () => {
  const turns = [
    ['file_read', 'browser_read', 'browser_read'],
    ['shell_run', 'desktop_screenshot'],
    ['vision_describe'],
  ];
  await fc.assert(
    fc.asyncProperty(fc.uniqueArray(fc.nat(110), { maxLength: 6 }), async (points) => {
      let point = 0;
      const { world, state, errors, pictures } = sceneOf(
        turns,
        ({ tool: name }) => (/shot|vis/.test(name) ? SHOT : {}),
        {
          sees: { text: 'A desk.' },
          crashes: () => points.includes(point++),
        },
      );
      while (
        await world.run().then(
          () => false,
          (error) => error instanceof Crash || Promise.reject(error),
        )
      );
      expect(new Set(state.calls.map(({ id }) => id)).size).toBe(state.calls.length);
      expect(world.events.filter(({ type }) => type === 'sandbox.create')).toHaveLength(1);
      expect(pictures()).toBe(errors()[4] ? 0 : 1);
      expect(world.progress.usage.inputTokens).toBe(CALL_USAGE.inputTokens * (errors()[5] ? 4 : 5));
    }),
    { seed: 7, numRuns: 60 },
  );
});

describe('the browser', () => {
  test('is refused for the whole run when its sandbox is blocked', async () => {
    const hooks = { 'sandbox.create': () => ({ verdict: 'block' as const, reason: 'not today' }) };
    const { world, errors } = sceneOf([['browser_navigate'], ['browser_read'], ['file_read']], () => ({}), { hooks });
    await world.run();
    expect(errors()).toEqual(['blocked', 'blocked', null]);
    expect(world.results()[1]).toContain("this run's browser was blocked: not today");
  });

  test('is given up after two failures in a row, also by a resumed run', async () => {
    const answers = [BROKEN, {}, BROKEN, { error: { kind: 'not_found', message: 'no such element' } }, BROKEN, {}];
    const turns = [...Array.from({ length: 5 }, () => ['browser_read']), ['shell_run'], ['browser_read']];
    const { world, errors } = sceneOf(turns, () => answers.shift(), {
      hooks: { 'tool.pre_execute': ({ toolName }) => (toolName === 'shell_run' ? { verdict: 'ask' } : {}) },
    });
    const { parked } = await world.run();
    world.decisions.set((parked as any).approvalId, { approved: true, reason: '' });
    await world.run();
    expect(errors()).toEqual(['other', null, 'other', 'not_found', 'other', null, 'refused']);
    expect(world.results().at(-1)).toMatch(/failed twice in a row.*the tab crashed/);
  });
});

describe('screenshots', () => {
  test('the newest three reach the model, and none reaches hooks or the feed', async () => {
    const { world, pictures } = sceneOf(
      Array.from({ length: 5 }, () => ['desktop_screenshot']),
      () => SHOT,
    );
    await world.run();
    expect(pictures()).toBe(3);
    expect(world.results().map((text) => text.includes('left out'))).toEqual([true, true, false, false, false]);
    expect(JSON.stringify([world.events, world.feed, world.progress])).not.toContain(PNG.data);
    expect([...world.steps.values()].filter((value) => value.includes(PNG.data))).toHaveLength(5);
  });

  test.each([
    ['blocks', () => ({ verdict: 'block' as const })],
    ['replaces', (data: object) => ({ data: { ...data, toolOutput: 'withheld' } })],
  ])('a hook that %s the output takes the picture too', async (_, hook) => {
    const { world, pictures } = sceneOf([['desktop_screenshot']], () => SHOT, { hooks: { 'tool.post_execute': hook } });
    await world.run();
    expect(pictures()).toBe(0);
  });

  test.each([
    [{ ...PNG, mediaType: 'image/jpeg' }, 'it is not image/jpeg'],
    [{ ...PNG, data: 'not base64!' }, 'it is not base64'],
    [{ ...PNG, data: 'A'.repeat(6 << 20) }, 'larger than 5242880 bytes'],
  ])('one that a provider would refuse fails only its call (%#)', async (image, cause) => {
    const { world } = sceneOf([['desktop_screenshot']], () => ({ image }));
    expect(await world.run()).toEqual({ response: 'So.' });
    expect(world.results()[0]).toContain(cause);
  });
});

test.each<[Said, string]>([
  [{ json: { found: true, x: 100, y: 50, note: 'Send' } }, '{"x":-1719,"y":101,"coordinates":"screen","note":"Send"}'],
  [{ json: { found: false, x: 0, y: 0, note: 'covered' } }, 'Error (not_found): it is not on the screen: covered'],
  [{ json: { found: true, x: 960, y: 0, note: '' } }, 'no point inside the picture'],
  [{ text: 'Over there.' }, 'cannot be read as JSON'],
  [{ error: new ModelError('bad_response', 'no images') }, 'could not read the screenshot'],
])('vision_find gives a point on the screen, or says why not (%#)', async (sees, told) => {
  const { world, pictures } = sceneOf([['vision_find']], () => SHOT, { sees });
  await world.run();
  expect(world.results()[0]).toContain(told);
  expect(pictures()).toBe(0);
});

import { expect, test } from 'vitest';
import { tool, worldOf } from '../../test/world.js';

const remote = (server: string, ownName: string) =>
  Object.assign(tool(`${server}__${ownName}`, ownName !== 'refund'), { ownName });
const many = () => Array.from({ length: 200 }, (_, at) => remote('big', `action_${at}`));

test('past 128 tools, the model looks the others up and calls them, and hooks see the real call', async () => {
  const refund = remote('big', 'refund');
  const world = worldOf({
    tools: [...many(), refund, remote('small', 'find'), tool('web_fetch', true)],
    model: [
      { calls: [['__find_tools', { query: 'Refund an order' }]] },
      { calls: [['__call_tool', '{"name":"big__refund","arguments":{"id":9007199254740993}}']] },
      'Done.',
    ],
  });
  expect(await world.run()).toEqual({ response: 'Done.' });
  const names = world.requests[0]!.tools!.map(({ name }) => name);
  expect([names.length, names.includes('big__refund')]).toEqual([128, false]);
  expect(names).toEqual(expect.arrayContaining(['small__find', 'web_fetch']));
  expect(JSON.parse(world.results()[0]!).found[0]).toMatchObject({ name: 'big__refund', inputSchema: {} });
  expect(refund.inputs).toEqual([{ id: 9007199254740993n }]);
  expect(world.events.findLast(({ type }) => type === 'tool.pre_execute')!.data).toMatchObject({
    toolName: 'big__refund',
    readOnly: false,
  });
});

test('that is no way to a tool that the mode leaves out', async () => {
  const refund = remote('big', 'refund');
  const calls: [string, object][] = [
    ['__call_tool', { name: 'big__refund', arguments: {} }],
    ['__call_tool', {}],
  ];
  const world = worldOf({ mode: 'ask', tools: [...many(), refund], model: [{ calls }, 'Done.'] });
  await world.run();
  expect(world.results()).toEqual([expect.stringContaining('not_found'), expect.stringContaining('invalid_input')]);
  expect(refund.inputs).toEqual([]);
});

test('a tool is found under the name that a strict provider was given for it', async () => {
  const world = worldOf({ tools: [tool('2fa', false)], model: [{ calls: [['_2fa']] }, 'Done.'] });
  await world.run();
  expect(world.progress.toolCalls).toMatchObject([{ name: '2fa', output: '2fa done' }]);
});

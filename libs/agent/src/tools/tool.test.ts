import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Json } from '#contracts';
import { planUpdate } from './plan-update.js';
import {
  bindTool,
  defineTool,
  type ToolInvocation,
  isToolListed,
  type ToolContext,
  type ToolDefinition,
} from './tool.js';

const context = { egress: 'the egress', run: { id: 'run_1' } } as unknown as ToolContext;

test('one definition gives the schema and the check of the arguments', () => {
  const tool = bindTool(planUpdate as ToolDefinition, context);
  expect(tool.inputSchema).toMatchObject({
    type: 'object',
    required: ['step', 'status'],
    additionalProperties: false,
    properties: { step: { type: 'integer', minimum: 1 } },
  });
  expect(tool.check(Json.of({ step: 1, status: 'done' }))).toBeUndefined();
  expect(tool.check(Json.of({ step: 1, statu: 'done' }))).toMatch(/"statu".*did you mean "status"/);
});

test('a tool is lent only the context that it asks for', async () => {
  const definition = defineTool({
    ...planUpdate,
    needs: ['run'],
    run: (_, lent) => Object.keys(lent).join(),
  });
  const tool = bindTool(definition as ToolDefinition, context);
  expect(await tool.run(Json.of({ step: 1, status: 'done' }), { id: 'one' } as ToolInvocation)).toBe('run,id');
});

test('a pattern lists the names that it would as a regular expression with .* for *', () => {
  const word = (letters: string) => fc.string({ unit: fc.constantFrom(...letters.split('')), maxLength: 6 });
  fc.assert(
    fc.property(word('ab'), word('ab*'), (name, pattern) => {
      expect(isToolListed(name, [pattern])).toBe(new RegExp(`^${pattern.replaceAll('*', '.*')}$`).test(name));
    }),
    { seed: 5, numRuns: 2000 },
  );
  expect([isToolListed('ab', ['a.']), isToolListed('ab', []), isToolListed('ab', ['x', 'a*'])]).toEqual([
    false,
    false,
    true,
  ]);
});

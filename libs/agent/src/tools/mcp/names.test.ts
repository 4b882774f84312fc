import fc from 'fast-check';
import { expect, test } from 'vitest';
import { listsMcpTool, mayListMcpTools, mcpToolName } from './names.js';

const name = fc.oneof(
  fc.string({ unit: fc.constantFrom('a', '_', '.', '张'), minLength: 1, maxLength: 4 }),
  fc.string({ unit: 'binary', minLength: 1, maxLength: 100, size: 'max' }),
  fc.string({ unit: fc.constant('a'), minLength: 1, maxLength: 100, size: 'max' }),
);

test('plain names are kept', () => {
  expect(mcpToolName('my_crm', 'find-order')).toBe('my_crm__find-order');
});

test('any names give one that both providers take, and that no other pair has', () => {
  const owners = new Map<string, string>();
  const property = fc.property(name, name, (connection, tool) => {
    const made = mcpToolName(connection, tool);
    const pair = JSON.stringify([connection, tool]);
    expect(made).toMatch(/^[\w-]{1,64}$/);
    expect(owners.get(made) ?? pair).toBe(pair);
    owners.set(made, pair);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test('a server is asked whenever a pattern matches one of its tools', () => {
  const property = fc.property(name, name, fc.nat(70), fc.nat(70), (connection, tool, from, to) => {
    const made = mcpToolName(connection, tool);
    for (const pattern of [made, `${made.slice(0, from)}*${made.slice(from + to)}`]) {
      expect(listsMcpTool([pattern], connection, tool)).toBe(true);
      expect(mayListMcpTools([pattern], connection)).toBe(true);
    }
  });
  fc.assert(property, { seed: 1 });
});

test.each(['crm', 'crm_find', 'crm2__*', 'web_*'])('%s does not involve the server crm', (pattern) => {
  expect(mayListMcpTools([pattern], 'crm')).toBe(false);
});

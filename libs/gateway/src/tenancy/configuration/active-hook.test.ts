import { expect, test } from 'vitest';
import { DEFAULT_LIMITS, Json } from '#contracts';
import { CompiledRule, compileFilter, findNameConditions, getKind, Pacer, redactTexts } from '#hooks';
import { compileStoredFilter } from './active-hook.js';

/** It has few instructions, so it could be saved before patterns were weighed. */
const HEAVY = '(?:0|1|2|3|4|5|6|7|8|9|a|b){4,1000}';
const toolEvent = (toolName: string) => ({
  type: 'tool.pre_execute',
  data: Json.of({ toolName }),
  metadata: Json.EMPTY_OBJECT,
  reply: null,
});

test.each([
  `data.toolName.matches("${HEAVY}")`,
  [...'bcdefgh1'].map((letter) => `data.toolName.matches("(?:${letter.repeat(3)}){1,1000}")`).join(' || '),
])('a stored filter whose patterns weigh too much for a new one keeps working: %#', (source) => {
  expect(() => compileFilter(source)).toThrow('too large');
  const filter = compileStoredFilter(source, 'blocking');
  expect([filter(toolEvent('1111')), filter(toolEvent('pay'))]).toEqual([true, false]);
  expect(findNameConditions(source, ['data.toolName']).texts).not.toEqual([]);
});

test('a stored rule whose pattern weighs too much for a new one keeps redacting', async () => {
  const config = { redact: [{ pattern: HEAVY }] };
  const draft = { config, events: ['*'], services: { tenantId: 'one' } };
  await expect(getKind('rule').check(draft)).rejects.toThrow('too large');
  const rules = [{ id: 'hk_1', name: 'pin', timeoutMs: 5000, policy: new CompiledRule(config) }];
  const request = { rules, purpose: 'use', limits: DEFAULT_LIMITS, pacer: new Pacer() };
  expect(await redactTexts(['pin 1234'], toolEvent('pay'), request)).toEqual(['pin [redacted]']);
});

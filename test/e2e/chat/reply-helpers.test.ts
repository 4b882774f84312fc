import { compileFunction } from 'node:vm';
import { describe, expect, test } from 'vitest';
import * as sdk from '#sdk';
import { useGateway } from '../../support/gateway.js';
import type { HookInput } from '../../support/tenant.js';

const gateway = useGateway();
const OLD = { text: 'old', source: 'ai', metadata: { isCardImage: true } } as const;
const NEW = { text: 'new', source: 'plugin' } as const;
const EMPTY = { text: '' };
const READ = 'return { reason: JSON.stringify([hasReply(event), getReplyContent(event), getReply(event)]) };';
const NONE = '[false,null,null]';

const CASES: [body: string, before: sdk.Reply | undefined, answer: sdk.HookAnswer][] = [
  [READ, undefined, { reason: NONE }],
  [READ, OLD, { reason: JSON.stringify([true, 'old', OLD]) }],
  [READ, EMPTY, { reason: JSON.stringify([true, '', EMPTY]) }],
  ['return setReply(event, "new");', OLD, { reply: NEW }],
  ['setReply(event, "new");', undefined, { reply: NEW }],
  ['setReply(event, "old", "ai", { isCardImage: true });', undefined, { reply: OLD }],
  [`setReply(event, "new"); ${READ}`, OLD, { reply: NEW, reason: JSON.stringify([true, 'new', NEW]) }],
  ['return clearReply(event);', OLD, { reply: null }],
  [`setReply(event, "new"); clearReply(event); ${READ}`, OLD, { reply: null, reason: NONE }],
  ['clearReply(event); setReply(event, "new");', OLD, { reply: NEW }],
  ['setReply(event, "new"); return { reply: null };', OLD, { reply: null }],
  ['setReply({}, "new");', OLD, {}],
  ['event.reply = { text: "new" };', OLD, {}],
  ['', OLD, {}],
];

const MISTAKES = [
  ['setReply("new");', 'setReply takes the event first'],
  ['hasReply();', 'hasReply takes the event first'],
  ['setReply(event, { text: "new" });', 'setReply takes the text'],
];

function inSdk(body: string, reply?: sdk.Reply) {
  const event = structuredClone({ reply });
  return sdk.answerFor(event, compileFunction(body, ['event', ...Object.keys(sdk)])(event, ...Object.values(sdk)));
}

async function withScript(source: string, hook: HookInput = {}) {
  const tenant = await gateway.addTenant();
  await tenant.addHook({ kind: 'script', mode: 'blocking', config: { source }, ...hook });
  return tenant;
}

const moduleOf = (body: string) => `export default (event) => { ${body} };`;

describe('in the SDK and in a script alike', () => {
  test.each(CASES)('%s with the reply %j', async (body, before, answer) => {
    expect(inSdk(body, before)).toEqual(answer);
    const { reply, reason, hooks } = await (await withScript(moduleOf(body))).send({ reply: before });
    expect(hooks).toMatchObject([{ error: null }]);
    expect({ reply, reason }).toEqual({ reply: before ?? null, reason: null, ...answer });
  });

  test.each(MISTAKES)('%s says what is wrong', async (body, words) => {
    expect(() => inSdk(body)).toThrow(words);
    expect((await (await withScript(moduleOf(body))).send()).hooks[0]!.error).toContain(words);
  });
});

describe('a script', () => {
  test('may use the names for its own', async () => {
    const tenant = await withScript(`
      const setReply = (text) => ({ reason: text });
      function hasReply() { return 'a'; }
      var getReply = 'b';
      globalThis.clearReply = 'c';
      export default () => setReply(hasReply() + getReply + clearReply);`);
    expect(await tenant.send()).toMatchObject({ reason: 'abc', reply: null });
  });

  test('changes the content of message.send with its reply', async () => {
    const tenant = await withScript(moduleOf('setReply(event, getReplyContent(event) + "!");'));
    const answer = await tenant.send({ type: 'message.send', data: { content: 'hi' } });
    expect(answer).toMatchObject({ reply: { text: 'hi!' }, data: { content: 'hi!' } });
  });

  test.each(['false', '[]', 'new Error("no")'])('that sets a reply and returns %s still fails', async (value) => {
    const tenant = await withScript(moduleOf(`setReply(event, "new"); return ${value};`));
    expect(await tenant.send()).toMatchObject({ verdict: 'block', reply: null });
  });

  test('that gives no answer has nothing added to its result', async () => {
    const tenant = await withScript(moduleOf('setReply(event, "new"); return { n: 1 };'), { mode: 'sync' });
    await tenant.send();
    await expect.poll(() => tenant.deliveries()).toMatchObject([{ status: 'delivered' }]);
    const { attempts } = await tenant.delivery((await tenant.deliveries())[0]!.id);
    expect(JSON.parse(attempts[0]!.response!).result).toEqual({ n: 1 });
  });
});

// Apps that are unchanged but for their URL and key, against the model stand-in.

import { expect, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import type { Asked, Turn } from '../../support/model-stand-in.js';
import { CHAT, MESSAGES, RESPONSES } from '../../support/proxy-formats.js';
import { CARD, startProxy } from '../../support/proxy.js';
import { describeWith } from '../needs.js';
import { AI_SDK, type Program, PYTHON, startApp } from './apps.js';

const FORMATS = { chat: CHAT, responses: RESPONSES, messages: MESSAGES };

/** It charges once for each word of `Charge a and b`, and then repeats what the tool said. */
function clerk({ user, toolResults }: Asked): Turn {
  if (toolResults.length > 0) return { text: `${toolResults.at(-1)!.text} Yours is ${CARD}.`, fragment: 5 };
  if (!user.startsWith('Charge ')) return { text: `You said: ${user}` };
  const notes = user.slice('Charge '.length).split(' and ');
  return { thinking: `With ${CARD}.`, toolCalls: notes.map((note) => ({ name: 'charge', input: { note } })) };
}

function checkApps(program: Program, names: string[]) {
  const gateway = useGateway();

  test.for(names)('%s is redacted, blocked and held for approval, streamed or not', async (name) => {
    const format = FORMATS[name.split(' ')[1] as keyof typeof FORMATS];
    const proxy = await startProxy(gateway, { format }, clerk);
    const block = (type: string, filter: string, reason: string) =>
      proxy.rule([type], { verdict: 'block', reason }, { filter });
    await proxy.redactCards();
    await block('message.receive', 'string(data.content).contains("forbidden")', 'Not that question.');
    await block('tool.pre_execute', 'data.toolInput.note == "mallory"', 'Not that payee.');
    await proxy.rule(['tool.pre_execute'], { verdict: 'ask' }, { filter: 'data.toolInput.note == "much"' });
    const run = await startApp(program, name, proxy);
    const text = 'Charged to [redacted]. Yours is [redacted].';

    async function check(stream: boolean) {
      expect(await run(`Charge ${CARD}`, stream)).toEqual({ text, charged: ['[redacted]'] });
      expect(await run('A forbidden thing', stream)).toEqual({
        error: expect.stringContaining('Not that question.'),
        charged: [],
      });
      expect(await run('Charge mallory', stream)).toEqual({
        text: expect.stringContaining('Not that payee.'),
        charged: [],
      });
      expect(await run('Charge mallory and shop', stream)).toEqual({ text, charged: ['shop'] });

      const [approved] = await Promise.all([run('Charge much', stream), proxy.decide(true)]);
      expect(approved).toEqual({ text, charged: ['much'] });
      const [denied] = await Promise.all([run('Charge much', stream), proxy.decide(false, 'Too much.')]);
      expect(denied).toEqual({ text: expect.stringContaining('Too much.'), charged: [] });
    }
    await check(false);
    await check(true);

    // From here on each answer is held whole, and sent as a stream of Hookline's own making.
    await proxy.httpHook(['message.send'], () => {});
    await block('message.send', 'data.content.contains("rude")', 'Not that answer.');
    await proxy.rule(['message.receive'], { reply: { text: 'Nine to five.' } }, { filter: 'data.content == "Hours?"' });
    await check(true);
    for (const stream of [false, true]) {
      expect(await run('Hours?', stream)).toEqual({ text: 'Nine to five.', charged: [] });
      expect(await run('Be rude', stream)).toEqual({ error: expect.stringContaining('Not that answer.'), charged: [] });
    }

    expect(proxy.model.refusals).toEqual([]);
    expect(proxy.model.requests.map((request) => request.text).join()).not.toMatch(/4111 |forbidden/);
  });
}

describeWith('Python apps', { python: PYTHON }, ({ python }) =>
  checkApps({ command: python, script: 'apps.py' }, [
    'openai chat',
    'openai responses',
    'anthropic messages',
    'langchain-openai chat',
    'langchain-openai responses',
    'langchain-anthropic messages',
    'openai-agents chat',
    'openai-agents responses',
  ]),
);

describeWith("apps with Vercel's AI SDK", { folder: AI_SDK }, ({ folder }) =>
  checkApps({ command: process.execPath, script: 'apps.mjs', cwd: folder }, ['ai chat', 'ai responses', 'ai messages']),
);

import { expect, test, vi } from 'vitest';
import { Json } from '#contracts';
import { chatFormat } from './formats/chat.js';
import { messagesFormat } from './formats/messages.js';
import { withParts } from './parts.js';
import { ProxyRequest } from './request.js';

test('the answer before each of many messages is found in one pass', () => {
  const isModelTurn = vi.fn(chatFormat.isModelTurn);
  const said = Array.from({ length: 500 }, () => ({ role: 'user', content: 'Yes.' }));
  const turns = ['First.', 'Second.', null].flatMap((content) => [{ role: 'assistant', content }, ...said]);
  const request = new ProxyRequest({ ...chatFormat, isModelTurn }, Json.of({ messages: turns }));
  const answers = turns.flatMap(({ role }, index) => (role === 'user' ? [request.answerBefore(index)] : []));
  expect(answers).toEqual(['First.', 'Second.', undefined].flatMap((answer) => said.map(() => answer)));
  expect(isModelTurn.mock.calls.length).toBeLessThan(2 * turns.length);
});

test('the parts of a message are all written in one edit of it', () => {
  const result = (content: string) => ({ type: 'tool_result', tool_use_id: 'a', content });
  const message = Json.of({ role: 'user', content: [result('a'), { type: 'text', text: 'b' }, result('c')] });
  const edit = vi.spyOn(message, 'edit');
  const changed = withParts(message, messagesFormat.partsOf(message), ({ value }) =>
    Json.of(`${value.value as string}!`),
  );
  expect(changed.get('content')?.value).toEqual([result('a!'), result('c!'), { type: 'text', text: 'b!' }]);
  expect(edit).toHaveBeenCalledOnce();
});

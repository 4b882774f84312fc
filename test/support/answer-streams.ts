/** The events in which each kind of provider streams one text, given its pieces. */
export const ANSWER_STREAMS = {
  anthropic: (pieces: string[]) => [
    {
      type: 'message_start',
      message: {
        id: 'msg_1',
        type: 'message',
        role: 'assistant',
        content: [],
        usage: { input_tokens: 1, output_tokens: 0 },
      },
    },
    { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
    ...pieces.map((text) => ({ type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text } })),
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 1 } },
    { type: 'message_stop' },
  ],
  chat: (pieces: string[]) => [
    ...pieces.map((content) => ({ id: 'c1', choices: [{ index: 0, delta: { content } }] })),
    { id: 'c1', choices: [{ index: 0, delta: {}, finish_reason: 'stop' }] },
    '[DONE]',
  ],
  gemini: (pieces: string[]) => [
    ...pieces.map((text) => ({ candidates: [{ content: { role: 'model', parts: [{ text }] } }] })),
    { candidates: [{ content: { role: 'model', parts: [] }, finishReason: 'STOP' }] },
  ],
  responses(pieces: string[]) {
    const part = { type: 'output_text', text: pieces.join(''), annotations: [] };
    const item = { type: 'message', id: 'msg_1', role: 'assistant', content: [part] };
    const place = { item_id: item.id, output_index: 0, content_index: 0 };
    return [
      { type: 'response.created', response: { id: 'resp_1', output: [] } },
      { type: 'response.output_item.added', output_index: 0, item: { ...item, content: [] } },
      ...pieces.map((delta) => ({ type: 'response.output_text.delta', ...place, delta })),
      { type: 'response.output_text.done', ...place, text: part.text },
      { type: 'response.content_part.done', ...place, part },
      { type: 'response.output_item.done', output_index: 0, item },
      { type: 'response.completed', response: { id: 'resp_1', status: 'completed', output: [item] } },
    ];
  },
};

export type AnswerDialect = keyof typeof ANSWER_STREAMS;

export function asServerEvents(events: (object | string)[], lineEnd = '\n'): string {
  const lines = events.flatMap((event: any) => [
    ...(event.type ? [`event: ${event.type}`] : []),
    `data: ${typeof event === 'string' ? event : JSON.stringify(event)}`,
    '',
  ]);
  return lines.map((line) => line + lineEnd).join('');
}

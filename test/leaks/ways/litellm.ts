import { USER } from '../scene.js';
import type { Stage, Way } from './way.js';

const toolCall = (id: string, input: object) => ({ id, function: { name: 'notes', arguments: JSON.stringify(input) } });

/** What LiteLLM posts for one call to a model. */
function liteLlm(name: string, bodies: (mark: Stage['mark']) => object[]): Way {
  return {
    name,
    prepare:
      ({ post, mark, sessions, sessionKey }) =>
      async () => {
        sessions.add(sessionKey);
        const request_headers = { 'hookline-session': sessionKey, 'hookline-user': USER };
        for (const body of bodies(mark)) {
          const call = { ...body, litellm_call_id: sessionKey, request_headers };
          await post('/v1/adapters/litellm/beta/litellm_basic_guardrail_api', call, { 'hookline-streams': 'held' });
        }
      },
  };
}

export const LITELLM_WAYS: Way[] = [
  liteLlm("LiteLLM's guardrail", (mark) => {
    const structured_messages = [
      { role: 'user', content: 'Take a note.' },
      { role: 'assistant', tool_calls: [toolCall('call_1', mark.json('earlier call'))] },
      { role: 'tool', tool_call_id: 'call_1', content: mark.text('result') },
      { role: 'user', content: mark.content('message') },
    ];
    return [
      { input_type: 'request', structured_messages },
      { input_type: 'response', texts: [mark.text('answer')], tool_calls: [toolCall('call_2', mark.json('call'))] },
    ];
  }),
];

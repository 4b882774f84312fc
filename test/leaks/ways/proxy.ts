import { expect } from 'vitest';
import { sealed } from '../../support/model-stand-in/openai-services.js';
import { CHAT, type Format, FORMATS, MESSAGES, RESPONSES } from '../../support/proxy-formats.js';
import { assistant, user } from '../../support/proxy.js';
import { type Mark, writeJson } from '../forms.js';
import { STREAMING_SESSION, USER } from '../scene.js';
import type { Stage, Way } from './way.js';

const COUNT_PATHS = new Map([
  [RESPONSES, '/responses/input_tokens'],
  [MESSAGES, '/v1/messages/count_tokens'],
]);

/** With these the model leaves out thinking that it did not sign, where it would otherwise refuse the request. */
const UNSIGNED = {
  header: { 'anthropic-beta': 'thinking-binding-controls-2026-08-01' },
  field: { thinking: { type: 'adaptive', block_binding: { prefix_mismatch_behavior: 'drop_block' } } },
};

/** The value of each delta in a stream, of any format. */
const DELTA = /"(?:content|reasoning_content|arguments|delta|text|thinking|partial_json)":("(?:[^"\\]|\\.)*")/g;

function thoughtfulAnswer(format: Format, thinking: string, text: string): object[] {
  if (format === CHAT) return [{ ...assistant(text), reasoning_content: thinking }];
  if (format === MESSAGES) return [assistant([{ type: 'thinking', thinking, signature: 'other' }, format.text(text)])];
  const summary = [{ type: 'summary_text', text: thinking }];
  return [{ type: 'reasoning', id: 'rs_1', summary, encrypted_content: sealed('rs_1') }, assistant(text)];
}

/** A request with markers in every position that an app fills. */
function fullRequest(format: Format, model: string, mark: Mark) {
  const parts = (field: string) => mark.content(field).map((part: any) => format.text(part.text));
  const json = (field: string) => JSON.parse(writeJson(mark.json(field)));
  const toolUse = (id: string, age: string) => [
    ...format.calls([{ id, name: 'notes', input: json(`${age} arguments`) }]),
    ...format.results([{ id, output: writeJson(mark.json(`${age} result`)) }]),
  ];
  const property = { type: 'string', description: mark.text("tool's schema"), enum: [mark.name("tool's enum")] };
  const body = format.body({
    model,
    system: mark.text('system prompt'),
    tools: [
      {
        name: 'notes',
        description: mark.text("tool's description"),
        schema: { type: 'object', properties: { note: property } },
      },
    ],
    items: [
      user(parts('earlier parts')),
      ...toolUse('call_1', 'earlier'),
      ...thoughtfulAnswer(format, mark.text('earlier thinking'), mark.text('earlier answer')),
      user(mark.text('earlier message')),
      ...toolUse('call_2', 'latest'),
      user(parts('new parts')),
    ],
  });
  return format === MESSAGES ? { ...body, ...UNSIGNED.field } : body;
}

function post({ post: send, sessions, sessionKey }: Stage, format: Format, body: object, path = format.path) {
  sessions.add(sessionKey);
  const headers = { 'hookline-session': sessionKey, 'hookline-user': USER };
  const own = format === MESSAGES ? { 'anthropic-version': '2023-06-01', ...UNSIGNED.header } : {};
  return send(`/v1/proxy/proxied-${format.kind}${path}`, body, { ...headers, ...own });
}

function request(format: Format): Way {
  return {
    name: `a proxied request (${format.name})`,
    prepare: (stage) => async () => {
      const { model } = stage.outside.proxied;
      const body = fullRequest(format, model, stage.mark);
      await post(stage, format, body);
      // The second has all of the first as its history.
      await post(stage, format, {
        ...body,
        [format.list]: [...body[format.list], assistant('Done.'), user('Thanks.')],
      });
      const countPath = COUNT_PATHS.get(format);
      const counted = () => format.body({ model, items: [user(stage.mark.text('counted message'))] });
      if (countPath) await post(stage, format, counted(), countPath);
    },
  };
}

/** A stream comes one character at a time. It is held for a hook that needs all of it, or else redacted as it flows. */
function answer(format: Format, how: 'whole' | 'held' | 'flowing'): Way {
  const fragment = how === 'whole' ? undefined : 1;
  return {
    name: `a proxied answer (${format.name}, ${how})`,
    prepare: (stage) => async () => {
      const { mark, turns, sessionKey, outside, exchanges } = stage;
      const toolCalls = [{ name: 'notes', input: JSON.parse(writeJson(mark.json('arguments'))) }];
      turns.set(sessionKey, [{ thinking: mark.text('thinking'), text: mark.text('text'), toolCalls, fragment }]);
      const body = format.body({ model: outside.proxied.model, items: [user(sessionKey)] });
      const session = how === 'flowing' ? STREAMING_SESSION : sessionKey;
      await post({ ...stage, sessionKey: session }, format, { ...body, stream: fragment !== undefined });
      // No delta holds a whole marker, but a client joins them.
      const exchange = exchanges.findLast((each) => each.body.includes(`"content":"${sessionKey}"`))!;
      exchange.answer += Array.from(exchange.answer.matchAll(DELTA), ([, text]) => JSON.parse(text!)).join('');
      // Only a stream that flows keeps its ping.
      if (format === MESSAGES) expect(exchange.answer.includes('event: ping')).toBe(how === 'flowing');
    },
  };
}

export const PROXY_WAYS: Way[] = [
  ...FORMATS.map(request),
  ...FORMATS.flatMap((format) => (['whole', 'held', 'flowing'] as const).map((how) => answer(format, how))),
  {
    name: 'proxied embeddings',
    prepare: (stage) => async () => {
      for (const input of [stage.mark.text('one text'), [stage.mark.text('list of texts')]])
        await post(stage, CHAT, { model: 'embedder', input }, '/embeddings');
    },
  },
];

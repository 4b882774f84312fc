import { randomUUID } from 'node:crypto';
import { sealed } from './openai-services.js';
import {
  DEFAULT_USAGE,
  demand,
  demandClosed,
  type Dialect,
  fragments,
  onlyFields,
  textIn,
  type Turn,
} from './script.js';

const FIELDS = 'model input instructions tools stream store include reasoning text max_output_tokens';
const APP_FIELDS =
  'previous_response_id temperature top_p top_logprobs tool_choice parallel_tool_calls metadata user truncation background prompt prompt_cache_key safety_identifier';

const ITEM_FIELDS: Record<string, string> = {
  message: 'type role content phase',
  reasoning: 'type id summary encrypted_content',
  function_call: 'type call_id name arguments',
  function_call_output: 'type call_id output',
};
const ID_PREFIXES: Record<string, string> = { message: 'msg', reasoning: 'rs', function_call: 'fc' };
const INPUT_PARTS = ['input_text', 'input_image', 'input_file'];

type StreamEvent = [type: string, fields: object];

const isModels = (item: any) =>
  item && ['assistant', undefined].includes(item.role) && item.type !== 'function_call_output';

function outputOf({ text, thinking, toolCalls = [] }: Turn, body: any, alwaysReasons: boolean): any[] {
  const id = `rs_${randomUUID()}`;
  const reasoning = {
    type: 'reasoning',
    id,
    summary: thinking && body.reasoning?.summary ? [{ type: 'summary_text', text: thinking }] : [],
    encrypted_content: body.include?.includes('reasoning.encrypted_content') ? sealed(id) : undefined,
  };
  const message = {
    type: 'message',
    id: `msg_${randomUUID()}`,
    status: 'completed',
    role: 'assistant',
    phase: toolCalls.length > 0 ? 'commentary' : 'final_answer',
    content: [{ type: 'output_text', text, annotations: [] }],
  };
  return [
    ...(alwaysReasons || thinking !== undefined ? [reasoning] : []),
    ...(text ? [message] : []),
    ...toolCalls.map(({ id: callId = `call_${randomUUID()}`, name, input = {}, arguments: raw }) => ({
      type: 'function_call',
      id: `fc_${randomUUID()}`,
      status: 'completed',
      call_id: callId,
      name,
      arguments: raw ?? JSON.stringify(input),
    })),
  ];
}

/** An item's text comes four times: in deltas, and when the text, its part and the item are done. */
function eventsOfItem(item: any, output_index: number, size?: number): StreamEvent[] {
  const place = { item_id: item.id, output_index };
  const ofPart = (partType: string, textType: string, part: any, where: object): StreamEvent[] => [
    [`${partType}.added`, { ...place, ...where, part: { ...part, text: '' } }],
    ...fragments(part.text, size).map((delta): StreamEvent => [`${textType}.delta`, { ...place, ...where, delta }]),
    [`${textType}.done`, { ...place, ...where, text: part.text }],
    [`${partType}.done`, { ...place, ...where, part }],
  ];
  let empty: object = { summary: [] };
  let inner: StreamEvent[] = (item.summary ?? []).flatMap((part: any, summary_index: number) =>
    ofPart('reasoning_summary_part', 'reasoning_summary_text', part, { summary_index }),
  );
  if (item.type === 'message') {
    empty = { status: 'in_progress', content: [] };
    inner = ofPart('content_part', 'output_text', item.content[0], { content_index: 0 });
  } else if (item.type === 'function_call') {
    empty = { status: 'in_progress', arguments: '' };
    inner = [
      ...fragments(item.arguments, size).map((delta): StreamEvent => [
        'function_call_arguments.delta',
        { ...place, delta },
      ]),
      ['function_call_arguments.done', { ...place, name: item.name, arguments: item.arguments }],
    ];
  }
  return [
    ['output_item.added', { output_index, item: { ...item, ...empty } }],
    ...inner,
    ['output_item.done', { output_index, item }],
  ];
}

function event([name, fields]: StreamEvent, sequence_number: number) {
  const type = `response.${name}`;
  return `event: ${type}\ndata: ${JSON.stringify({ type, sequence_number, ...fields })}\n\n`;
}

/**
 * OpenAI's `/responses`. Its errors are those of `chat`. Only `forApps` may it store, so that a request can name an
 * earlier response or item; otherwise it serves an organisation that lets it store nothing.
 */
export function responsesDialect(chat: Dialect, forApps = false): Dialect {
  /** By a response's id: all that it was given, and its output. */
  const conversations = new Map<string, any[]>();
  const storedItems = new Map<string, any>();
  /** The id of the reasoning that an item came after. */
  const reasoningBefore = new Map<string, string>();

  function inputOf({ input, previous_response_id: previous }: any): any[] {
    const earlier = previous ? conversations.get(previous) : [];
    demand(earlier, `Previous response with id '${previous}' not found.`);
    const items = typeof input === 'string' ? [{ role: 'user', content: input }] : input;
    demand(Array.isArray(items), 'input: must be a string or a list of items');
    const resolve = (item: any) => {
      if (item.type !== 'item_reference') return item;
      demand(storedItems.has(item.id), `Item with id '${item.id}' not found.`, 404);
      return storedItems.get(item.id);
    };
    return [...earlier, ...items.map(resolve)];
  }

  function checkReasoning({ id, encrypted_content: content }: any, next: any) {
    demand(content || storedItems.has(id), `Item with id '${id}' not found. Nothing is kept when store is false.`, 404);
    demand(!content || content === sealed(id), `The encrypted content for ${id} could not be verified.`);
    demand(isModels(next), `Item '${id}' of type 'reasoning' lacks its required following item.`);
  }

  function checkInput(input: any[]) {
    const owed = new Set<string>();
    input.forEach((item, index) => {
      const { type = 'message', id, role, content } = item;
      const where = `input[${index}]`;
      const more = forApps ? 'id status content parsed_arguments' : '';
      onlyFields(item, where, ITEM_FIELDS[type] ? `${ITEM_FIELDS[type]} ${more}` : '');
      demand(!id || id.startsWith(ID_PREFIXES[type] ?? ''), `${where}.id: must begin with '${ID_PREFIXES[type]}'`);
      const reasoning = reasoningBefore.get(id);
      demand(
        !reasoning || input[index - 1]?.id === reasoning,
        `Item '${id}' of type '${type}' was provided without its required 'reasoning' item: '${reasoning}'.`,
      );
      if (type === 'reasoning') checkReasoning(item, input[index + 1]);
      if (type === 'function_call') owed.add(item.call_id);
      if (type === 'function_call_output') demand(owed.delete(item.call_id), `No tool call found for ${item.call_id}`);
      const parts = role === 'assistant' ? ['output_text', 'refusal'] : INPUT_PARTS;
      for (const part of [role && content, item.output].find(Array.isArray) ?? [])
        demand(parts.includes(part.type), `${where}: cannot hold ${part.type}`);
    });
    demand(owed.size === 0, `No tool output found for function call ${[...owed].join()}`);
  }

  function whole(turn: Turn, body: any) {
    const { stop, usage = DEFAULT_USAGE } = turn;
    const id = `resp_${randomUUID()}`;
    const output = outputOf(turn, body, !forApps);
    if (output[0]?.type === 'reasoning' && output[1]) reasoningBefore.set(output[1].id, output[0].id);
    if (body.store !== false) {
      conversations.set(id, [...inputOf(body), ...output]);
      for (const item of output) storedItems.set(item.id, item);
    }
    return {
      id,
      object: 'response',
      created_at: 1_800_000_000,
      model: body.model,
      status: stop ? 'incomplete' : 'completed',
      error: null,
      incomplete_details: stop ? { reason: stop === 'refusal' ? 'content_filter' : 'max_output_tokens' } : null,
      instructions: body.instructions ?? null,
      tools: body.tools ?? [],
      output,
      usage: usage && {
        input_tokens: usage.input,
        input_tokens_details: { cached_tokens: 0 },
        output_tokens: usage.output,
        output_tokens_details: { reasoning_tokens: 0 },
        total_tokens: usage.input + usage.output,
      },
    };
  }

  function events(turn: Turn, body: any) {
    const response = whole(turn, body);
    const begun = { response: { ...response, status: 'in_progress', output: [], usage: null } };
    const all: StreamEvent[] = [
      ['created', begun],
      ['in_progress', begun],
      ...response.output.flatMap((item, index) => eventsOfItem(item, index, turn.fragment)),
      [response.status, { response }],
    ];
    return all.map(event);
  }

  return {
    ...chat,
    read(body) {
      onlyFields(body, 'body', forApps ? `${FIELDS} ${APP_FIELDS}` : FIELDS);
      demand(forApps || body.store === false, 'store: must be false for this organization');
      demand((body.max_output_tokens ?? (forApps ? 16 : 0)) >= 16, 'max_output_tokens: must be at least 16');
      for (const tool of body.tools ?? []) {
        onlyFields(tool, 'tools', 'type name description parameters strict');
        if (tool.strict ?? !forApps) demandClosed(tool.parameters, true);
      }
      demandClosed(body.text?.format?.schema, true);
      const input = inputOf(body);
      checkInput(input);
      return {
        system: body.instructions ?? '',
        user: textIn(input.findLast(({ role }) => role === 'user')?.content),
        tools: (body.tools ?? []).map(({ name }: any) => name),
        toolResults: input
          .filter(({ type }) => type === 'function_call_output')
          .map(({ call_id: id, output }) => ({ id, text: textIn(output) })),
        turn: input.filter((item, index) => isModels(item) && !isModels(input[index - 1])).length,
      };
    },
    whole,
    events,
    errorEvent: ({ code, message }) =>
      event(['failed', { response: { status: 'failed', error: { code, message }, output: [] } }], 0),
  };
}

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
const ITEM_FIELDS: Record<string, string> = {
  message: 'type role content phase',
  reasoning: 'type id summary encrypted_content',
  function_call: 'type call_id name arguments',
  function_call_output: 'type call_id output',
};

const event = (type: string, fields: object) => `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;

function checkInput(input: any[]) {
  const owed = new Set<string>();
  input.forEach((item, index) => {
    const { type = 'message' } = item;
    onlyFields(item, `input[${index}]`, ITEM_FIELDS[type] ?? '');
    if (type === 'reasoning') {
      demand(item.encrypted_content, `Item with id '${item.id}' not found. Nothing is kept when store is false.`, 404);
      demand(item.encrypted_content === sealed(item.id), `The encrypted content for ${item.id} could not be verified.`);
      const next = input[index + 1];
      demand(next && next.role !== 'user', `Item '${item.id}' of type 'reasoning' lacks its required following item.`);
    }
    if (type === 'function_call') owed.add(item.call_id);
    if (type === 'function_call_output') demand(owed.delete(item.call_id), `No tool call found for ${item.call_id}`);
    for (const part of item.role === 'user' ? item.content : [])
      demand(['input_text', 'input_image'].includes(part.type), `input[${index}]: cannot hold ${part.type}`);
  });
  demand(owed.size === 0, 'No tool output found for a function call');
}

function whole({ text, thinking, toolCalls = [], stop, usage = DEFAULT_USAGE }: Turn, body: any) {
  const id = `rs_${randomUUID()}`;
  const output: any[] = [
    {
      type: 'reasoning',
      id,
      summary: thinking && body.reasoning?.summary ? [{ type: 'summary_text', text: thinking }] : [],
      encrypted_content: body.include?.includes('reasoning.encrypted_content') ? sealed(id) : undefined,
    },
    ...(text ? [text] : []).map(() => ({
      type: 'message',
      id: `msg_${randomUUID()}`,
      role: 'assistant',
      phase: toolCalls.length > 0 ? 'commentary' : 'final_answer',
      content: [{ type: 'output_text', text, annotations: [] }],
    })),
    ...toolCalls.map(({ id: callId = `call_${randomUUID()}`, name, input = {}, arguments: raw }) => ({
      type: 'function_call',
      id: `fc_${randomUUID()}`,
      call_id: callId,
      name,
      arguments: raw ?? JSON.stringify(input),
    })),
  ];
  return {
    id: `resp_${randomUUID()}`,
    object: 'response',
    status: stop ? 'incomplete' : 'completed',
    error: null,
    incomplete_details: stop ? { reason: stop === 'refusal' ? 'content_filter' : 'max_output_tokens' } : null,
    output,
    usage: usage && { input_tokens: usage.input, output_tokens: usage.output },
  };
}

function events(turn: Turn, body: any) {
  const response = whole(turn, body);
  const items = response.output.flatMap((item, output_index) => {
    const deltas = (type: string, text = '') =>
      fragments(text, turn.fragment).map((delta) => event(`response.${type}.delta`, { output_index, delta }));
    return [
      event('response.output_item.added', { output_index, item: { type: item.type, id: item.id } }),
      ...deltas('reasoning_summary_text', item.summary?.[0]?.text),
      ...deltas('output_text', item.content?.[0].text),
      ...deltas('function_call_arguments', item.arguments),
      event('response.output_item.done', { output_index, item }),
    ];
  });
  return [
    event('response.created', { response: { ...response, status: 'in_progress', output: [], usage: null } }),
    ...items,
    event(`response.${response.status}`, { response }),
  ];
}

/** OpenAI's `/responses`, for an organisation that lets it store nothing. Its errors are those of `chat`. */
export function responsesDialect(chat: Dialect): Dialect {
  return {
    ...chat,
    read(body) {
      onlyFields(body, 'body', FIELDS);
      demand(body.store === false, 'store: must be false for this organization');
      demand(body.max_output_tokens >= 16, 'max_output_tokens: must be at least 16');
      for (const tool of body.tools ?? []) {
        onlyFields(tool, 'tools', 'type name description parameters strict');
        if (tool.strict !== false) demandClosed(tool.parameters, true);
      }
      demandClosed(body.text?.format?.schema, true);
      const { input }: { input: any[] } = body;
      checkInput(input);
      const isModels = (item: any) => item && item.role !== 'user' && item.type !== 'function_call_output';
      return {
        system: body.instructions ?? '',
        user: textIn(input.findLast(({ role }) => role === 'user')?.content),
        tools: (body.tools ?? []).map(({ name }: any) => name),
        toolResults: input
          .filter(({ type }) => type === 'function_call_output')
          .map(({ call_id: id, output }) => ({ id, text: output })),
        turn: input.filter((item, index) => isModels(item) && !isModels(input[index - 1])).length,
      };
    },
    whole,
    events,
    errorEvent: ({ code, message }) =>
      event('response.failed', { response: { status: 'failed', error: { code, message }, output: [] } }),
  };
}

import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { demand, fragments, onlyFields } from './script.js';

/** Services that speak chat completions with rules of their own. */
export type Service = 'gpt-5.6' | 'gemini' | 'deepseek' | 'openrouter' | 'groq' | 'ollama';

/** How one service differs from plain chat completions. */
export interface ServiceRules {
  /** What an assistant's message may hold besides. */
  fields?: string;
  fingerprint?: string;
  /** Gives an answer's message the service's own fields. Its thinking is in `reasoning_content` so far. */
  write?(message: any): any;
  /** The deltas of those fields, but for those of the calls. */
  deltas?(message: any, size?: number): object[];
  check?(body: any): void;
}

export const sealed = (text: string) => `sealed-${createHash('sha256').update(text).digest('base64url')}`;
const turnsWithCalls = ({ messages }: any): any[] => messages.filter((message: any) => message.tool_calls);
const inPieces = (field: string) => (message: any, size?: number) =>
  fragments(message[field] ?? '', size).map((piece) => ({ [field]: piece }));
const asReasoning = ({ reasoning_content: reasoning, ...message }: any) => ({ ...message, reasoning });
const signatureOn = ({ id }: any) => ({ google: { thought_signature: sealed(id) } });
const detailsOf = (text: string, id: string) => [
  { type: 'reasoning.text', index: 0, format: 'anthropic-claude-v1', text, signature: sealed(text) },
  { type: 'reasoning.encrypted', index: 1, id, data: sealed(id) },
];

export const SERVICES: Record<Service | 'plain', ServiceRules> = {
  plain: { fields: 'reasoning_content', deltas: inPieces('reasoning_content') },
  'gpt-5.6': {
    write: (message) => ({ ...message, reasoning_content: undefined }),
    check(body) {
      demand(!('max_tokens' in body), "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.");
      demand(
        !body.tools || body.reasoning_effort === 'none',
        `Function tools with reasoning_effort are not supported for ${body.model} in /v1/chat/completions. ` +
          "To use function tools, use /v1/responses or set reasoning_effort to 'none'.",
      );
    },
  },
  gemini: {
    write: (message) => ({
      ...message,
      reasoning_content: undefined,
      tool_calls: message.tool_calls?.map((call: any, at: number) =>
        at === 0 ? { ...call, extra_content: signatureOn(call) } : call,
      ),
    }),
    check(body) {
      for (const { tool_calls: calls } of turnsWithCalls(body)) {
        const given = calls[0].extra_content?.google?.thought_signature;
        demand(given, 'Function call is missing a thought_signature in functionCall parts.');
        const isValid = given === sealed(calls[0].id) || given === 'skip_thought_signature_validator';
        demand(isValid, 'Corrupted thought signature.');
      }
    },
  },
  deepseek: {
    fields: 'reasoning_content',
    deltas: inPieces('reasoning_content'),
    check(body) {
      for (const message of turnsWithCalls(body))
        demand(
          typeof message.reasoning_content === 'string',
          'The `reasoning_content` in the thinking mode must be passed back to the API.',
        );
    },
  },
  openrouter: {
    fields: 'reasoning reasoning_details',
    write: (message) => ({
      ...asReasoning(message),
      reasoning_details: message.tool_calls && detailsOf(message.reasoning_content ?? '', message.tool_calls[0].id),
    }),
    deltas({ reasoning = '', reasoning_details: details }, size) {
      if (!details) return inPieces('reasoning')({ reasoning }, size);
      const [{ text: _, signature, ...head }, encrypted] = details;
      return [
        ...fragments(reasoning, size).map((text) => ({ reasoning: text, reasoning_details: [{ ...head, text }] })),
        { reasoning_details: [{ ...head, text: '', signature }] },
        { reasoning_details: [encrypted] },
      ];
    },
    check(body) {
      for (const { reasoning_details: given, tool_calls: calls } of turnsWithCalls(body))
        demand(
          isDeepStrictEqual(given, detailsOf(given?.[0]?.text ?? '', calls[0].id)),
          'reasoning_details must be preserved in each request',
        );
    },
  },
  // It refuses the field that it sent.
  groq: { write: asReasoning, deltas: inPieces('reasoning') },
  ollama: { fields: 'reasoning', fingerprint: 'fp_ollama', write: asReasoning, deltas: inPieces('reasoning') },
};

export function checkCalls(calls: any[], service: Service | undefined, where: string) {
  for (const call of calls) onlyFields(call, where, `id type function${service === 'gemini' ? ' extra_content' : ''}`);
}

import type { Message, Part } from './messages.js';

export interface Usage {
  /** All of the input, cached or not. */
  inputTokens: number;
  outputTokens: number;
  /** These two are parts of `inputTokens`. */
  cacheReadTokens: number;
  cacheWriteTokens: number;
  /** The server did not count, so this was guessed from the length of the text. */
  estimated?: boolean;
}

export const NO_USAGE: Usage = { inputTokens: 0, outputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0 };

export const BYTES_PER_TOKEN = 4;
export const IMAGE_TOKENS = 1500;

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    cacheReadTokens: a.cacheReadTokens + b.cacheReadTokens,
    cacheWriteTokens: a.cacheWriteTokens + b.cacheWriteTokens,
    ...((a.estimated || b.estimated) && { estimated: true }),
  };
}

/** A rough count, with no tokenizer. */
export function estimateTokens(content: string | readonly Part[]): number {
  if (typeof content === 'string') return Math.ceil(Buffer.byteLength(content) / BYTES_PER_TOKEN);
  return content.reduce((sum, part) => sum + tokensOf(part), 0);
}

/** The same, for all the input of a request. */
export function requestTokens(request: { system?: Part[]; tools?: object[]; messages?: Message[] }): number {
  const { system = [], tools, messages = [] } = request;
  const prefix = estimateTokens(system) + (tools ? estimateTokens(JSON.stringify(tools)) : 0);
  return messages.reduce((sum, { content }) => sum + estimateTokens(content), prefix);
}

function tokensOf(part: Part): number {
  switch (part.type) {
    case 'image':
      return IMAGE_TOKENS;
    case 'tool_result':
      return estimateTokens(part.content);
    case 'tool_call':
      return estimateTokens(part.name + part.arguments);
    case 'redacted_thinking':
      return estimateTokens(part.data);
    case 'provider_data':
      return estimateTokens(JSON.stringify(part.fields));
    default:
      return estimateTokens(part.text);
  }
}

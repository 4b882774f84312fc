import { DEFAULT_LIMITS } from '#contracts';
import { ModelError } from './model-error.js';
import { estimateTokens, NO_USAGE, type Usage } from './usage.js';

const MAX_DIMENSIONS = 8192;

export interface EmbeddingRequest {
  model: string;
  texts: string[];
}

export interface Embeddings {
  /** One for each text, in order, and all of one size. */
  vectors: number[][];
  usage: Usage;
}

/** What `/embeddings` answers, as far as compatible servers can be trusted to. */
export interface EmbeddingAnswer {
  data?: { index?: number; embedding?: unknown }[];
  usage?: { prompt_tokens?: number } | null;
}

/** How many JSON values an answer may hold. */
export function maxAnswerValues({ texts }: EmbeddingRequest): number {
  return DEFAULT_LIMITS.jsonValues + texts.length * MAX_DIMENSIONS;
}

export function readEmbeddings({ data, usage: counted }: EmbeddingAnswer, texts: string[]): Embeddings {
  const tokens = counted?.prompt_tokens ?? 0;
  const usage: Usage =
    Number.isSafeInteger(tokens) && tokens > 0
      ? { ...NO_USAGE, inputTokens: tokens }
      : { ...NO_USAGE, inputTokens: estimateTokens(texts.join('')), estimated: true };
  const items = Array.isArray(data) ? data : [];
  const vectors = items.toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0)).map(({ embedding }) => embedding);
  if (vectors.length === texts.length && vectors.every(isVector) && new Set(vectors.map((v) => v.length)).size === 1)
    return { vectors, usage };
  const error = new ModelError(
    'bad_response',
    `the answer does not hold one vector of at most ${MAX_DIMENSIONS} numbers for each text; check that the model makes embeddings`,
  );
  error.usage = usage;
  throw error;
}

function isVector(value: unknown): value is number[] {
  return Array.isArray(value) && value.length > 0 && value.length <= MAX_DIMENSIONS && value.every(Number.isFinite);
}

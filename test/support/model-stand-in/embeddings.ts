import { demand, onlyFields } from './script.js';

/** May throw a Refusal. */
export type Embed = (text: string, model: string) => unknown;

export const TOKENS_PER_EMBEDDING = 7;

/** The answer of OpenAI's `/embeddings`. It lists the vectors backwards, since only `index` gives their order. */
export async function embeddingsFor(body: any, embed: Embed, embedded: string[]) {
  onlyFields(body, 'body', 'model input encoding_format dimensions user');
  const texts: string[] = [body.input].flat();
  demand(texts.length > 0 && texts.length <= 2048, 'input: must hold 1 to 2048 texts');
  for (const text of texts)
    demand(typeof text === 'string' && text !== '' && text.isWellFormed(), 'input: is not valid');
  demand(body.encoding_format !== 'base64', 'encoding_format: this server has only float');
  const data = await Promise.all(
    texts.map(async (text, index) => ({ object: 'embedding', index, embedding: await embed(text, body.model) })),
  );
  embedded.push(...texts);
  const tokens = texts.length * TOKENS_PER_EMBEDDING;
  return {
    object: 'list',
    model: body.model,
    data: data.toReversed(),
    usage: { prompt_tokens: tokens, total_tokens: tokens },
  };
}

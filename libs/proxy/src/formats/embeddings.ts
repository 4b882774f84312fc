// OpenAI's embeddings. The texts are the app's own documents and queries, so hooks judge them as they do a system prompt.

import { Json, textOfContent } from '#contracts';
import type { RequestFormat, RequestPart } from '../format.js';

function partOf(text: Json | undefined, write: RequestPart['write']): RequestPart[] {
  if (text?.kind !== 'string') return [];
  return [
    { kind: 'system', value: text, write: (into, value) => write(into, Json.of(textOfContent(value.value) ?? '')) },
  ];
}

export const embeddingsFormat: RequestFormat = {
  name: 'embeddings',
  connectionKind: 'openai',
  listField: 'input',
  listsTexts: true,

  partsOfHead: (head) => partOf(head.get('input'), (into, value) => into.with('input', value)),

  partsOf: (item) => partOf(item, (_, value) => value),

  isModelTurn: () => false,

  blindSpots(body) {
    if (
      !body
        .get('input')
        ?.items()
        ?.some(({ kind }) => kind !== 'string')
    )
      return [];
    const why = 'hooks cannot read tokens; send text, which LangChain does with check_embedding_ctx_length=False';
    return [{ field: 'an input of tokens', eventTypes: ['message.receive', 'message.generate'], why }];
  },
};

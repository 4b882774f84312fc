// OpenAI's embeddings. The texts are the app's own documents and queries, so hooks judge them as they do a system prompt.

import type { Json } from '#contracts';
import type { RequestFormat, RequestPart } from '../format.js';
import type { Path } from '../json-path.js';
import { asText } from '../parts.js';

function partOf(text: Json | undefined, path: Path): RequestPart[] {
  return text?.kind === 'string' ? [{ kind: 'system', value: text, path, restore: asText }] : [];
}

export const embeddingsFormat: RequestFormat = {
  name: 'embeddings',
  connectionKind: 'openai',
  listField: 'input',
  listsTexts: true,

  partsOfHead: (head) => partOf(head.get('input'), ['input']),

  partsOf: (item) => partOf(item, []),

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

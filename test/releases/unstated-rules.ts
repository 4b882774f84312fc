type Node = Record<string, any>;

/**
 * What release 0.1.0 refused though its OpenAPI document did not say so. Saying it breaks no program. A rule belongs
 * here only if that release answers 400 to all that breaks it. A place is a schema's field, the items of one (`[]`),
 * or a route's body or parameter.
 */
const UNSTATED: [rule: object, places: string[]][] = [
  [
    { pattern: String.raw`^\s*(?:[\w-]+(?:\.[\w-]+)+)\s*$`, maxLength: 128 },
    ['BatchItem.type', 'PostEvent.type', 'ReorderChain.type', 'TestEvent.type', 'GET /v1/chain type'],
  ],
  [
    { pattern: String.raw`^\s*(?:\*|(?:[\w-]+\.)+(?:\*|[\w-]+))\s*$`, maxLength: 128 },
    ['CreateBacktest.type', 'CreateHook.events[]', 'PreviewFilter.events[]', 'Replay.type', 'UpdateHook.events[]'],
  ],
  [
    { pattern: String.raw`^\s*(?:[Hh][Tt][Tt][Pp][Ss]?:[\s\S]+)\s*$` },
    [
      'CreateConnection.baseUrl',
      'CreateTool.url',
      'HttpCommandConfig.url',
      'HttpConfig.url',
      'OneBotConfig.apiUrl',
      'TelegramConfig.publicUrl',
      'TelegramConfig.baseUrl',
      'UpdateConnection.baseUrl',
      'UpdateTool.url',
    ],
  ],
  [{ pattern: String.raw`^\s*(?:(?:_?[A-Za-z0-9-])+_?|_)\s*$` }, ['CreateTool.name', 'UpdateTool.name']],
  [
    {
      pattern: String.raw`^(?:whsec_(?:[A-Za-z0-9+/]{4}){8,20}(?:[A-Za-z0-9+/]{4}|(?:[A-Za-z0-9+/]{4})?[A-Za-z0-9+/][AQgw]==|[A-Za-z0-9+/]{2}[AEIMQUYcgkosw048]=)?|\[hidden\])$`,
    },
    ['CreateTool.secret', 'HttpCommandConfig.secret', 'HttpConfig.secret', 'UpdateTool.secret'],
  ],
  [
    {
      pattern: String.raw`^(?:whsec_(?:[A-Za-z0-9+/]{4}){8,20}(?:[A-Za-z0-9+/]{4}|(?:[A-Za-z0-9+/]{4})?[A-Za-z0-9+/][AQgw]==|[A-Za-z0-9+/]{2}[AEIMQUYcgkosw048]=)?)$`,
    },
    ['RotateSecret.secret'],
  ],
  [{ pattern: String.raw`^\s*(?:\d+:[\w-]+|\[hidden\])\s*$` }, ['TelegramConfig.token']],
  [{ pattern: String.raw`^\s*(?:[\w-]+|\[hidden\])\s*$` }, ['TelegramConfig.secretToken']],
  [
    { maxLength: 255 },
    ['POST /v1/events Idempotency-Key', 'POST /v1/runs Idempotency-Key', 'POST /v1/messages Idempotency-Key'],
  ],
  [{ pattern: String.raw`^(?:\*|(?:[\w-]+\.)+(?:\*|[\w-]+))$`, maxLength: 128 }, ['GET /v1/events type']],
  [
    { pattern: String.raw`^\s*(?:(?:\*|(?:[\w-]+\.)+(?:\*|[\w-]+))(?:\s*,\s*(?:\*|(?:[\w-]+\.)+(?:\*|[\w-]+)))*)\s*$` },
    ['GET /v1/events/follow type'],
  ],
  [{ maxLength: 4096 }, ['CreateHook.filter', 'UpdateHook.filter']],
  [{ pattern: '^(?:agt_[0-7][0-9a-hjkmnp-tv-z]{25})$' }, ['GET /v1/usage agentId']],
  [{ pattern: String.raw`^\d{0,9}$` }, ['GET /v1/runs/{id}/stream Last-Event-ID']],
  [{ required: true }, ['POST /v1/backtests', 'POST /v1/sign-in']],
  [{ maximum: 9007199254740991 }, ['GET /v1/devices/{id}/context after']],
];

/** A release's document, as that release behaved. */
export function withUnstatedRules(release: string, document: Node): Node {
  if (release !== '0.1.0') return document;
  for (const [rule, places] of UNSTATED) {
    for (const place of places) Object.assign(schemaAt(document, place), rule);
  }
  return document;
}

function schemaAt({ paths, components }: Node, place: string): Node {
  const [method, path, parameter] = place.split(' ') as [string, string?, string?];
  if (path && !parameter) return paths[path][method.toLowerCase()].requestBody;
  if (path) return paths[path][method.toLowerCase()].parameters.find(({ name }: Node) => name === parameter).schema;
  const [shape, field] = place.replace('[]', '').split('.') as [string, string];
  const schema = components.schemas[shape].properties[field];
  return place.endsWith('[]') ? schema.items : schema;
}

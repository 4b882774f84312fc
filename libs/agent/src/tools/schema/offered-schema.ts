import { LRUCache } from 'lru-cache';
import type { Json } from '#contracts';
import type { JsonSchema } from '#llm';
import { ArgumentNames } from './argument-names.js';
import { MAX_SCHEMA_BYTES } from './input-schemas.js';
import { type Detail, SchemaWriter } from './schema-writer.js';
import { SourceSchema } from './source-schema.js';

/** Tried in turn, so that one huge schema does not fill the model's context. */
const DETAILS: readonly Detail[] = [
  { depth: 12, hints: true },
  { depth: 5, hints: true },
  { depth: 2, hints: true },
  { depth: 2, hints: false },
  { depth: 1, hints: false },
];
const ANY_OBJECT = { type: 'object', properties: {}, additionalProperties: true };

/** A tool's schema as a model gets it. It is shared: do not change it. */
export interface OfferedSchema {
  inputSchema: JsonSchema;
  /** Gives a model's arguments the names that the tool has for them. */
  ownArguments: (input: Json) => Json;
  /** The arguments that the model knows by another name. */
  renamed: string[];
  /** It was too large, so detail is left out. */
  isShortened: boolean;
}

const known = new LRUCache<string, OfferedSchema>({ max: 10_000, maxSize: 16 * 1024 * 1024 });

/** Makes any schema one that providers take, since they refuse a whole request over one tool. It never throws. */
export function offeredSchema({ text }: Json): OfferedSchema {
  let offered = known.get(text);
  if (!offered) {
    offered = fit(new SourceSchema(JSON.parse(text)));
    known.set(text, offered, { size: text.length + JSON.stringify(offered.inputSchema).length });
  }
  return offered;
}

function fit(source: SourceSchema): OfferedSchema {
  for (const detail of DETAILS) {
    const names = new ArgumentNames(source.names);
    try {
      const inputSchema = new SchemaWriter(source, names, detail).top();
      checkSize(inputSchema);
      const ownArguments = (input: Json): Json => names.restore(input, [inputSchema]);
      return { inputSchema, ownArguments, renamed: names.renamed, isShortened: detail !== DETAILS[0] };
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
    }
  }
  return { inputSchema: ANY_OBJECT, ownArguments: (input) => input, renamed: [], isShortened: true };
}

/** It stops at the limit: a long description that many places refer to could make gigabytes. */
function checkSize(schema: JsonSchema): void {
  let length = 0;
  JSON.stringify(schema, (key, value: unknown) => {
    length += key.length + (typeof value === 'string' ? value.length : 0) + 4;
    if (length > MAX_SCHEMA_BYTES) throw new RangeError('the schema is too large to offer');
    return value;
  });
}

import { setImmediate as yieldTurn } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { Json } from '#contracts';
import type { JsonSchema } from '#llm';
import { ArgumentNames } from './argument-names.js';
import { MAX_SCHEMA_BYTES } from './input-schemas.js';
import { type DetailLevel, SchemaWriter } from './schema-writer.js';
import { SourceSchema } from './source-schema.js';

/** Tried in turn, so that one huge schema does not fill the model's context. */
const DETAILS: readonly DetailLevel[] = [
  { depth: 12, hints: true },
  { depth: 5, hints: true },
  { depth: 2, hints: true },
  { depth: 2, hints: false },
  { depth: 1, hints: false },
];
/** The work allowed grows with the schema's own length, since `$ref`s can make a short one multiply. */
const [MIN_STEPS, MAX_STEPS] = [1000, 12_000];
const SLICE_MS = 10;
const OBJECT_AS_TEXT = /"(?: |\\n)*\{/;
const ANY_OBJECT = { type: 'object', properties: {}, additionalProperties: true };

/** A tool's schema as a model gets it. It is shared: do not change it. */
export interface OfferedSchema {
  inputSchema: JsonSchema;
  /** Restores the original argument names in a model's arguments. */
  ownArguments: (input: Json) => Json;
  /** The arguments that the model knows by another name. */
  renamed: string[];
  /** It was too large, so detail is left out. */
  isShortened: boolean;
}

const cache = new LRUCache<string, OfferedSchema>({ max: 10_000, maxSize: 16 * 1024 * 1024 });

/** Rewrites any schema as one that providers accept, since one bad tool fails a whole request. Never throws. */
export function offeredSchema({ text }: Json): OfferedSchema {
  let offered = cache.get(text);
  if (!offered) {
    offered = rewriteToFit(new SourceSchema(JSON.parse(text)), Math.min(MIN_STEPS + text.length, MAX_STEPS));
    cache.set(text, offered, { size: text.length + JSON.stringify(offered.inputSchema).length });
  }
  return offered;
}

/** Pairs each tool with its offered schema. A server may list a thousand, so this yields to the event loop. */
export async function withOfferedSchemas<Listed extends { inputSchema: string }>(
  tools: readonly Listed[],
): Promise<[Listed, OfferedSchema][]> {
  const pairs: [Listed, OfferedSchema][] = [];
  let sliceStart = performance.now();
  for (const tool of tools) {
    pairs.push([tool, offeredSchema(Json.trusted(tool.inputSchema))]);
    if (performance.now() - sliceStart < SLICE_MS) continue;
    await yieldTurn();
    sliceStart = performance.now();
  }
  return pairs;
}

function rewriteToFit(source: SourceSchema, steps: number): OfferedSchema {
  for (const detail of DETAILS) {
    const names = new ArgumentNames(source.names);
    try {
      const inputSchema = new SchemaWriter(source, names, detail, steps).top();
      checkSize(inputSchema);
      const { renamed } = names;
      const ownArguments = (input: Json): Json =>
        renamed.length > 0 || OBJECT_AS_TEXT.test(input.text) ? names.restore(input, [inputSchema]) : input;
      return { inputSchema, ownArguments, renamed, isShortened: detail !== DETAILS[0] };
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
    }
  }
  return { inputSchema: ANY_OBJECT, ownArguments: (input) => input, renamed: [], isShortened: true };
}

/** Throws as soon as the limit is passed: a long description behind many `$ref`s could expand to gigabytes. */
function checkSize(schema: JsonSchema): void {
  let length = 0;
  JSON.stringify(schema, (key, value: unknown) => {
    length += key.length + (typeof value === 'string' ? value.length : 0) + 4;
    if (length > MAX_SCHEMA_BYTES) throw new RangeError('the schema is too large to offer');
    return value;
  });
}

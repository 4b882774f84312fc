import { Ajv2020 } from 'ajv/dist/2020.js';
import { demand } from './script.js';

/** Whose rules for tools a stand-in applies. */
export type ToolRules = 'anthropic' | 'openai' | 'gemini' | 'llama.cpp';

interface OfferedTool {
  name: string;
  schema: any;
}

const NOT_AT_TOP = ['oneOf', 'anyOf', 'allOf'];
const GEMINI_FIELDS = new Set(
  'type format title description nullable enum items minItems maxItems properties required minLength maxLength pattern anyOf default minimum maximum'.split(
    ' ',
  ),
);
let judge: Ajv2020 | undefined;
const isSchema = (schema: unknown) => (judge ??= new Ajv2020({ strict: false })).validateSchema(schema as object);
const hasType = (schema: any, type: string) => [schema.type].flat().includes(type);

/** The schema and each one inside it, with its path. */
function* places(schema: any, path: string[] = []): Generator<[any, string[]]> {
  if (typeof schema !== 'object' || schema === null) return;
  yield [schema, path];
  for (const key of ['properties', '$defs', 'definitions', 'prefixItems', ...NOT_AT_TOP])
    for (const [name, inner] of Object.entries(schema[key] ?? {})) yield* places(inner, [...path, key, name]);
  for (const key of ['items', 'additionalProperties']) yield* places(schema[key], [...path, key]);
}

const RULES: Record<ToolRules, (tool: OfferedTool, index: number) => void> = {
  anthropic({ schema }, index) {
    const where = `tools.${index}.custom.input_schema`;
    demand(isSchema({ ...schema, $schema: undefined }), `${where}: JSON schema is invalid for draft 2020-12`);
    demand(!NOT_AT_TOP.some((key) => key in schema), `${where}: no oneOf, allOf or anyOf at the top level`);
    for (const [{ properties = {} }] of places(schema))
      for (const name of Object.keys(properties))
        demand(/^[\w.-]{1,64}$/.test(name), `${where}.properties: keys should match ^[a-zA-Z0-9_.-]{1,64}$`);
  },

  openai({ name, schema }, index) {
    const invalid = `Invalid schema for function '${name}'`;
    demand(index < 128, "Invalid 'tools': array too long; the maximum length is 128");
    demand(isSchema({ ...schema, $schema: undefined }), `${invalid}: it is not valid JSON Schema`);
    demand(![...NOT_AT_TOP, 'enum', 'not'].some((key) => key in schema), `${invalid}: must be a plain object`);
    demand(schema.properties, `${invalid}: object schema missing properties`);
    for (const [place, path] of places(schema)) {
      demand(!hasType(place, 'array') || place.items, `${invalid}: at (${path.join()}), array schema missing items`);
      demand(!/\\p\{|\(\?<\w/.test(place.pattern ?? ''), `${invalid}: '${place.pattern}' is not a 'regex'`);
    }
  },

  gemini({ name, schema }, index) {
    demand(/^[a-z_]/i.test(name), `tools[0].function_declarations[${index}].name: Invalid function name`);
    for (const [place, path] of places(schema)) {
      const where = `tools[0].function_declarations[${index}].${['parameters', ...path].join('.')}`;
      const { type, properties = {}, required = [], format = 'enum' } = place;
      for (const key of Object.keys(place)) demand(GEMINI_FIELDS.has(key), `Unknown name "${key}" at '${where}'`);
      demand(typeof type === 'string' || place.anyOf, `Invalid value at '${where}.type'`);
      demand(!place.anyOf || Object.keys(place).length === 1, `${where}: any_of must be the only field set`);
      demand(type !== 'array' || place.items, `${where}.items: missing field`);
      const isEmpty = type === 'object' && path.length > 0 && Object.keys(properties).length === 0;
      demand(!isEmpty, `${where}.properties: should be non-empty for OBJECT type`);
      for (const each of required) demand(Object.hasOwn(properties, each), `${where}.required: is not defined`);
      for (const each of place.enum ?? [])
        demand(type === 'string' && typeof each === 'string' && each, `Invalid value at '${where}.enum'`);
      demand(type !== 'string' || /^(?:enum|date-time)$/.test(format), `${where}.format: is not supported`);
    }
  },

  'llama.cpp'({ schema }) {
    const failed = 'JSON schema conversion failed';
    for (const [place] of places(schema)) {
      const { pattern = '^$', $ref = '#/' } = place;
      demand(/^\^.*\$$/.test(pattern), `${failed}: Pattern must start with '^' and end with '$'`);
      demand($ref.startsWith('#/'), `${failed}: Unsupported ref: ${$ref}`);
      demand(!Object.values(place.properties ?? {}).includes(true), `${failed}: Unrecognized schema: true`);
      const isLong = [place.maxLength, place.maxItems].some((count) => count >= 2000);
      demand(!/\\[dws]|\(\?[=!<]/i.test(pattern) && !isLong, 'Failed to initialize samplers: failed to parse grammar');
    }
  },
};

/** Refuses the tools of a request, in any protocol's shape, as that service is known to. */
export function checkTools(rules: ToolRules, tools: any[] = []) {
  tools.forEach((tool, index) => {
    const { name, parameters, input_schema: schema = parameters } = tool.function ?? tool;
    RULES[rules]({ name, schema }, index);
  });
}

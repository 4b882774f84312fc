// Turns the OpenAPI schemas that the Python SDK uses into Python: pydantic models for what the server sends, and
// TypedDicts for the fields that a caller gives. Only these and what they refer to are written, so that the module
// imports quickly and a new route does not change it.
const MODELS = [
  'ApprovalDetail',
  'BatchAnswer',
  'Customer',
  'EventType',
  'Feed',
  'FollowedEvents',
  'Message',
  'PortalLink',
  'Run',
  'SavedEndpoint',
];
/** Each with the fields that its method takes as positional arguments, and that are therefore left out. */
const INPUTS = {
  Answer: [],
  BatchItem: [],
  CreateEndpoint: ['url'],
  CreatePortalLink: [],
  CreateRun: ['agent', 'input'],
  PostEvent: ['type', 'data'],
  PostMessage: ['content'],
  SaveCustomer: [],
  SaveEventType: [],
};
const SCALARS = { string: 'str', integer: 'int', number: 'float', boolean: 'bool', null: 'None' };
/** Names that pydantic's BaseModel or Python has taken. A field with one of them gets an underscore. */
const RESERVED = ['schema', 'json', 'copy', 'dict', 'from', 'in', 'is', 'not', 'async', 'class', 'global', 'pass'];

const HEADER = `# Written by \`npm run openapi\`. Do not edit.
"""The API's types: models for what Hookline sends, and typed dicts for what it takes."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, Literal

from pydantic import Field
from typing_extensions import Required, TypedDict

from ._model import Model`;

export function pythonTypes({ components: { schemas } }) {
  /** In the order of their definition: each model comes after those that it refers to. */
  const models = new Map();

  function addModel(name) {
    if (!models.has(name)) models.set(name, classOf(`${name}(Model)`, fieldsOf(name), modelField));
    return name;
  }

  function fieldsOf(name) {
    if (!schemas[name]?.properties) throw new Error(`the OpenAPI document has no object named ${name}`);
    const { properties, required = [] } = schemas[name];
    return Object.entries(properties).map(([key, schema]) => ({ key, schema, isRequired: required.includes(key) }));
  }

  function modelField({ key, schema, isRequired }) {
    const types = typesOf(schema, false);
    const type = union(isRequired ? types : [...types, 'None']);
    if (!RESERVED.includes(key)) return `${snakeCase(key)}: ${type}${isRequired ? '' : ' = None'}`;
    return `${key}_: ${type} = Field(${isRequired ? '' : 'default=None, '}alias="${key}")`;
  }

  function inputField({ key, schema, isRequired }) {
    const types = typesOf(schema, true);
    return `${snakeCase(key)}: ${isRequired ? `Required[${union(types)}]` : union([...types, 'None'])}`;
  }

  function typesOf(schema, isInput) {
    if (schema.$ref) {
      const model = addModel(schema.$ref.split('/').at(-1));
      return isInput ? [model, 'Mapping[str, Any]'] : [model];
    }
    const choices = schema.anyOf ?? schema.oneOf;
    if (choices) return choices.flatMap((choice) => typesOf(choice, isInput));
    if (!schema.type) return ['Any'];
    return [schema.type].flat().flatMap((type) => {
      const inner = (part) => (typeof part === 'object' ? union(typesOf(part, isInput)) : 'Any');
      if (type === 'array') return `${isInput ? 'Sequence' : 'list'}[${inner(schema.items)}]`;
      if (type === 'object') return `${isInput ? 'Mapping' : 'dict'}[str, ${inner(schema.additionalProperties)}]`;
      if (type !== 'string') return SCALARS[type];
      if (schema.format === 'date-time') return isInput ? ['datetime', 'str'] : 'datetime';
      if (!schema.enum) return 'str';
      const values = schema.enum.filter((value) => value !== null).map((value) => JSON.stringify(value));
      // A newer server may send a value that is not listed yet.
      return [`Literal[${values.join(', ')}]`, ...(isInput ? [] : ['str'])];
    });
  }

  for (const name of MODELS) addModel(name);
  const inputs = Object.entries(INPUTS).map(([name, positional]) => {
    const fields = fieldsOf(name).filter(({ key }) => !positional.includes(key));
    return classOf(`${name}(TypedDict, total=False)`, fields, inputField);
  });
  return `${[HEADER, ...models.values(), ...inputs].join('\n\n\n')}\n`;
}

function classOf(head, fields, declare) {
  const lines = fields.flatMap((field) => {
    const { description } = field.schema;
    // A JSON string is a valid Python string too.
    return description ? [declare(field), `""${JSON.stringify(description)}""`] : [declare(field)];
  });
  return [`class ${head}:`, ...lines].join('\n    ');
}

function union(types) {
  return types.includes('Any') ? 'Any' : [...new Set(types)].join(' | ');
}

function snakeCase(name) {
  return name.replaceAll(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

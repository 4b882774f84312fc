export const text = { type: 'string' };
export const object = (properties: object, rest = {}) => ({ type: 'object', properties, ...rest });

export const TREE = object({ $id: text, children: { type: 'array', items: { $ref: '#' } } });

/** Schemas of tools that some provider refuses as they are, each with arguments that it allows. */
export const ODD_SCHEMAS: [what: string, schema: object, input: object][] = [
  ['an array with no items', object({ a: { type: 'array' } }), { a: [1, 'b', {}] }],
  ['an array in a union', object({ a: { anyOf: [{ type: ['array', 'null'] }, text] } }), { a: [1] }],
  ['a tuple', object({ a: { type: 'array', items: [text, { type: 'number' }] } }), { a: ['x', 1] }],
  ['no type or properties', {}, {}],
  ['an open object', object({ a: { type: 'object' } }), { a: { b: 1 } }],
  ['schemas that are booleans', object({ a: true, b: false }), { a: 1 }],
  ['types of other languages', object({ a: { type: 'Int' }, b: 'string', c: { type: 'any' } }), { a: 1, b: '', c: [] }],
  ['drafts 3 and 4', object({ a: { type: 'number', required: true, exclusiveMinimum: true } }), { a: 1 }],
  ['a required name with no schema', object({}, { required: ['a', 'a'] }), { a: 1 }],
  ['nulls for keywords', { type: 'object', properties: null, required: null, description: null }, {}],
  ['patterns', object({ a: { pattern: '\\S' }, b: { pattern: '^(?!x)\\p{L}+$' } }), { a: 'x', b: 'é' }],
  ['a plain pattern', object({ a: { pattern: '^[A-Z_.-]{2,3}-[^ ]+ @/:.$' } }), { a: 'AB-c @/:d' }],
  ['a long text', object({ a: { type: 'string', maxLength: 100_000 } }), { a: 'x' }],
  ['numbers to choose from', object({ a: { enum: [1, 2] }, b: { const: true } }), { a: 2, b: true }],
  ['a $ref at the top', { $ref: '#/definitions/a%20b', definitions: { 'a b': object({ a: text }) } }, { a: 'x' }],
  ['a $ref to nothing', object({ a: { $ref: '#/$defs/gone' }, b: { $ref: 'other.json' } }), { a: 1, b: {} }],
  ['a tree', TREE, { children: [{ children: [{ children: [{ children: [] }] }] }] }],
  ['a union that holds itself', object({ a: { anyOf: [text, { $ref: '#/properties/a' }] } }), { a: 'x' }],
  ['allOf at the top', { allOf: [object({ a: text }), object({ b: text })] }, { a: '', b: '' }],
];

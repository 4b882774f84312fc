export * from './decorators.js';
export { fieldNames, type FieldOptions, optionalShape, requiredShape } from './fields.js';
export * from './json-schema.js';
export * from './parse.js';
export { schemaName, type Shape } from './rule.js';

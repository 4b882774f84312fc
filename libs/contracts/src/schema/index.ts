export * from './conditions.js';
export * from './decorators.js';
export { fieldNames, type FieldOptions, optionalShape, requiredShape } from './fields.js';
export * from './json-schema.js';
export { type ParseOptions, checkShape, parseQuery, parseShape } from './parse.js';
export { type Schema, schemaName, type Shape } from './rule.js';
export { HTTP_URL } from './scalar-rules.js';

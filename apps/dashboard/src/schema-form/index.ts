export { HIDDEN } from './drafts.js';
export { AddButton, EditButton, NewSecret } from './editors.js';
export { SchemaFields } from './schema-fields.js';
export { SchemaDialog, SchemaForm, type SchemaFormProps } from './schema-form.js';
export { labelOf } from './shapes.js';
export { readList, writeDuration, writeList } from './typed.js';
export {
  type Override,
  type SchemaFormOptions,
  type SchemaFormState,
  useComponents,
  useSchemaForm,
} from './use-schema-form.js';

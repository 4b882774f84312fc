export { HIDDEN } from './drafts.js';
export { SchemaFields } from './schema-fields.js';
export {
  AddButton,
  EditButton,
  type EditorOptions,
  NewSecretDialog,
  SchemaButton,
  SchemaDialog,
  SchemaForm,
} from './schema-form.js';
export { toLabel } from './shapes.js';
export { readList, writeDuration, writeList } from './parse-input.js';
export { type FieldOverride, type SchemaFormOptions, type SchemaFormState, useSchemaForm } from './use-schema-form.js';

import { stringifyExact } from '../api/exact.js';
import { type Draft, toDraft, type Drafts, type FieldErrors, parseDraft } from './drafts.js';
import { type Components, configSchema, type Property, listProperties } from './shapes.js';

/** A field of the request, or of its `config`. */
export interface FormField extends Property {
  /** `name`, or `config.url`. */
  path: string;
  inConfig: boolean;
  /** Its draft before any edit. */
  start: Draft;
}

type Values = Record<string, unknown>;

const EMPTY: Values = { list: [], objects: [], map: {}, json: {}, text: '' };

/** A schema's fields. `config` is replaced by the fields of the given kind's config. */
export function listFormFields(components: Components, name: string, start: object, kind: string): FormField[] {
  const schema = components[name] ?? {};
  const field = (property: Property, holder: object, inConfig: boolean): FormField => ({
    ...property,
    path: inConfig ? `config.${property.name}` : property.name,
    inConfig,
    start: toDraft(property.shape, holder, property.name),
  });
  const given = start as { kind?: string; config?: object };
  const config = ((given.kind ?? kind) === kind && given.config) || {};
  return listProperties(schema, components).flatMap((property) =>
    property.name === 'config' && schema.properties?.config?.anyOf
      ? listProperties(configSchema(schema, kind), components).map((each) => field(each, config, true))
      : field(property, start, false),
  );
}

interface FormRequest {
  body: Values;
  errors: FieldErrors;
}

/** The body has every field that is filled in. */
export function buildCreateRequest(formFields: FormField[], edits: Drafts): FormRequest {
  const request: FormRequest = { body: formFields.some(({ inConfig }) => inConfig) ? { config: {} } : {}, errors: {} };
  for (const field of formFields)
    setBodyField(request, field, parseDraft(field, edits[field.path] ?? field.start, field.path, request.errors));
  return request;
}

/** The body has only the changed fields. `canUnset`: the route takes `unset`, for fields where null is a value. */
export function buildUpdateRequest(formFields: FormField[], edits: Drafts, canUnset = false): FormRequest {
  const request: FormRequest = { body: {}, errors: {} };
  const { body, errors } = request;
  for (const field of formFields) {
    const { path, name, inConfig, nullable } = field;
    if (edits[path] === undefined) continue;
    const value = parseDraft(field, edits[path], path, errors);
    if (errors[path] || stringifyExact(value) === stringifyExact(parseDraft(field, field.start, path, {}))) continue;
    if (value !== undefined) setBodyField(request, field, value);
    else if (inConfig && nullable && canUnset) body.unset = [...((body.unset ?? []) as string[]), name];
    else if (inConfig || nullable || field.shape.type === 'secret') setBodyField(request, field, null);
    else if (emptyValue(field) !== undefined) setBodyField(request, field, emptyValue(field));
    else errors[path] = 'This cannot be empty once it is set.';
  }
  return request;
}

/** The value that clears a field which does not accept null. */
function emptyValue({ defaultValue, shape }: FormField): unknown {
  return defaultValue ?? EMPTY[shape.type];
}

function setBodyField({ body }: FormRequest, { name, inConfig }: FormField, value: unknown): void {
  if (value === undefined) return;
  if (inConfig) body.config = { ...(body.config as Values), [name]: value };
  else body[name] = value;
}

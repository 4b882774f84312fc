import { type FieldError, invalid, Json, orNull, type Schema, withFields } from '#contracts';
import { ID_KEYS, idIn, SESSION_TYPES } from '../metadata.js';

const FLAG_KEYS = ['mentioned', 'postProcessOnly', 'whitelistUser', 'whitelistGroup'];

interface KnownKey {
  key: string;
  expected: string;
  /** What `fits` takes. */
  schema: Schema;
  fits: (value: unknown) => boolean;
}

const KNOWN_KEYS: KnownKey[] = [
  ...ID_KEYS.map((key) => ({
    key,
    expected: 'text or a whole number',
    schema: { type: ['string', 'integer'] },
    fits: isIdValue,
  })),
  ...FLAG_KEYS.map((key) => ({
    key,
    expected: 'true or false',
    schema: { type: 'boolean' },
    fits: (value: unknown) => typeof value === 'boolean',
  })),
  { key: 'senderRole', expected: 'text', schema: { type: 'string' }, fits: (value) => typeof value === 'string' },
  {
    key: 'sessionType',
    expected: '"user" or "group"',
    schema: { type: 'string', enum: SESSION_TYPES },
    fits: (value) => SESSION_TYPES.some((type) => type === value),
  },
];

/** The rules of `checkMetadata`, as a schema for the OpenAPI document. */
export const METADATA_SCHEMA = withFields(
  Object.fromEntries(KNOWN_KEYS.map(({ key, schema }) => [key, orNull(schema)])),
);

function isIdValue(value: unknown): boolean {
  return typeof value === 'string' || typeof value === 'bigint' || Number.isSafeInteger(value);
}

/** Throws a Problem that names each known key of the wrong type. Null stands for a key that is absent. */
export function checkMetadata(metadata: Json): void {
  const errors = KNOWN_KEYS.flatMap(({ key, expected, fits }): FieldError[] => {
    const value = metadata.get(key)?.value ?? null;
    return value === null || fits(value)
      ? []
      : [{ path: `metadata.${key}`, message: `metadata.${key} must be ${expected}` }];
  });
  if (errors.length > 0) throw invalid(errors);
}

/** Ids become text, so that a filter or a hook compares them one way. All else keeps its exact spelling. */
export function withTextIds(metadata: Json): Json {
  return ID_KEYS.reduce((changed, key) => {
    const id = idIn(metadata, key);
    return id === undefined || id === metadata.get(key)?.value ? changed : changed.with(key, Json.of(id));
  }, metadata);
}

/** The metadata that the first hook sees: without null keys, or keys that only hooks may set. */
export function initialMetadata(metadata: Json): Json {
  const absent = KNOWN_KEYS.map(({ key }) => key).filter((key) => metadata.get(key)?.kind === 'null');
  return withTextIds([...absent, 'command', 'reaction'].reduce((left, key) => left.without(key), metadata));
}

export function withMuted(metadata: Json, muted: boolean): Json {
  return metadata.get('postProcessOnly')?.value === muted ? metadata : metadata.with('postProcessOnly', Json.of(muted));
}

/** The keys that say who sent a message, and where. */
export function senderMetadata(metadata: Json): Json {
  const keys = [...ID_KEYS, 'sessionType', 'senderRole'];
  return Json.of(Object.fromEntries(keys.map((key) => [key, metadata.get(key)])));
}

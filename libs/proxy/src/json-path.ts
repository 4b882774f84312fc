import { Json, Problem } from '#contracts';

/** Member names and list indexes, from the outside in. */
export type Path = readonly (string | number)[];

export function valueAt(json: Json | undefined, path: Path): Json | undefined {
  return path.reduce((at, step) => (typeof step === 'number' ? at?.items()?.[step] : at?.get(step)), json);
}

/** Undefined unless the value is a string. */
export function stringAt(json: Json | undefined, ...path: Path): string | undefined {
  const value = valueAt(json, path);
  return value?.kind === 'string' ? (value.value as string) : undefined;
}

/** Sets or removes (undefined) one value. All other bytes stay. */
export function withValueAt(json: Json, path: Path, value: Json | undefined): Json {
  const [step, ...rest] = path as [string | number, ...Path];
  const child = rest.length === 0 ? undefined : valueAt(json, [step]);
  if (rest.length > 0 && !child) {
    throw new Problem('invalid_request', `a redaction pattern matches the field name "${step}"; make it narrower`);
  }
  const changed = child ? withValueAt(child, rest, value) : value;
  return typeof step === 'number' ? json.editItems(new Map([[step, changed]])) : json.edit(new Map([[step, changed]]));
}

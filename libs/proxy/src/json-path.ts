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

export interface Edit {
  path: Path;
  /** Undefined removes the value. It gets the value after any edits inside that. */
  change(current: Json | undefined): Json | undefined;
}

/** Sets or removes (undefined) one value. All other bytes stay. */
export function withValueAt(json: Json, path: Path, value: Json | undefined): Json {
  return withEdits(json, [{ path, change: () => value }]);
}

/** Makes all the edits in one pass, since each on its own would copy the whole text. */
export function withEdits(json: Json, edits: readonly Edit[]): Json {
  return edited(json, edits, 0) as Json;
}

function edited(json: Json | undefined, edits: readonly Edit[], depth: number): Json | undefined {
  const byStep = new Map<string | number, Edit[]>();
  for (const edit of edits) {
    const step = edit.path[depth];
    if (step !== undefined && !byStep.get(step)?.push(edit)) byStep.set(step, [edit]);
  }

  let result = json;
  if (byStep.size > 0) {
    if (!json) {
      const name = edits[0]?.path[depth - 1];
      throw new Problem('invalid_request', `a redaction pattern matches the field name "${name}"; make it narrower`);
    }
    const changes = new Map([...byStep].map(([step, own]) => [step, edited(valueAt(json, [step]), own, depth + 1)]));
    result =
      json.kind === 'array'
        ? json.editItems(changes as Map<number, Json | undefined>)
        : json.edit(changes as Map<string, Json | undefined>);
  }
  return edits.reduce((current, edit) => (edit.path.length === depth ? edit.change(current) : current), result);
}

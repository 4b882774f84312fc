import { Json } from '#contracts';

/**
 * A tool's output with nothing left in it but its shape. Claude Code shows the model the original in place of a
 * replacement that does not fit the tool's schema, whose variants are told apart by `type`.
 */
export function emptied(output: Json): Json {
  const members = output.members();
  if (!members) return EMPTY[output.kind] ?? output;
  const texts = [...members].map(([key, value]) => {
    const kept = key === 'type' && value.kind === 'string' ? value : emptied(value);
    return `${JSON.stringify(key)}:${kept.text}`;
  });
  return Json.trusted(`{${texts.join()}}`);
}

const EMPTY: Partial<Record<Json['kind'], Json>> = { string: Json.of(''), number: Json.of(0), array: Json.of([]) };

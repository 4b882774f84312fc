import { Json, appendPath } from '#contracts';
import type { FieldChangeDto } from '../manifest.dto.js';
import type { SpecView } from '../sections/section.js';

/** One field of a `SpecView`. */
interface FieldView {
  clear?: Json;
  shown?: Json;
}

/** Lists the fields that differ. Secrets are compared in the clear, and reported hidden. */
export function fieldChanges(before: SpecView, after: SpecView): FieldChangeDto[] {
  const toFieldView = ({ clear, shown }: SpecView): FieldView => ({ clear: Json.of(clear), shown: Json.of(shown) });
  return compare(toFieldView(before), toFieldView(after), '');
}

function compare(before: FieldView, after: FieldView, path: string): FieldChangeDto[] {
  if (same(before.clear, after.clear)) return [];
  if (before.shown?.kind === 'object' && after.shown?.kind === 'object') {
    const keys = new Set([before, after].flatMap(({ clear }) => [...(clear?.members()?.keys() ?? [])]));
    return [...keys].flatMap((key) => compare(member(before, key), member(after, key), appendPath(path, key)));
  }
  const secret = !same(before.clear, before.shown) || !same(after.clear, after.shown);
  return [{ path, before: before.shown, after: after.shown, secret }];
}

function member({ clear, shown }: FieldView, key: string): FieldView {
  return { clear: clear?.get(key), shown: shown?.get(key) };
}

function same(one?: Json, other?: Json): boolean {
  return one && other ? one.text === other.text || one.equals(other) : one === other;
}

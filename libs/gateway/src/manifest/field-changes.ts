import { Json, pathTo } from '#contracts';
import type { FieldChangeDto } from './manifest.dto.js';
import type { View } from './section.js';

interface Side {
  clear?: Json;
  shown?: Json;
}

/** The clear values say what changed; only the shown ones are given out. */
export function fieldChanges(before: View, after: View): FieldChangeDto[] {
  const side = ({ clear, shown }: View): Side => ({ clear: Json.of(clear), shown: Json.of(shown) });
  return compare(side(before), side(after), '');
}

function compare(before: Side, after: Side, path: string): FieldChangeDto[] {
  if (same(before.clear, after.clear)) return [];
  if (before.shown?.kind === 'object' && after.shown?.kind === 'object') {
    const keys = new Set([before, after].flatMap(({ clear }) => [...(clear?.members()?.keys() ?? [])]));
    return [...keys].flatMap((key) => compare(member(before, key), member(after, key), pathTo(path, key)));
  }
  const secret = !same(before.clear, before.shown) || !same(after.clear, after.shown);
  return [{ path, before: before.shown, after: after.shown, secret }];
}

function member({ clear, shown }: Side, key: string): Side {
  return { clear: clear?.get(key), shown: shown?.get(key) };
}

function same(one?: Json, other?: Json): boolean {
  return one && other ? one.text === other.text || one.equals(other) : one === other;
}

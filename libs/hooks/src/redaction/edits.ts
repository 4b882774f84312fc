export interface Range {
  start: number;
  end: number;
}

/** Puts `text` in place of a range. Lists of edits are in order, and none overlap. */
export interface Edit extends Range {
  text: string;
}

/** The index of the first range that ends after `at`, or the length of the list. */
export function firstAfter(ranges: readonly Range[], at: number): number {
  let [low, high] = [0, ranges.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((ranges[middle] as Range).end > at) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The first range that shares a character with `start` to `end`. */
export function firstOverlapping<T extends Range>(ranges: readonly T[], { start, end }: Range): T | undefined {
  const range = ranges[firstAfter(ranges, start)];
  return range && range.start < end ? range : undefined;
}

/** The range that has `at` between two of its characters. */
export function rangeAround<T extends Range>(ranges: readonly T[], at: number): T | undefined {
  return firstOverlapping(ranges, { start: at, end: at });
}

/** Edits that overlap become one, with the text of the one that starts first. */
export function mergeEdits(left: Edit[], right: Edit[]): Edit[] {
  if (left.length === 0 || right.length === 0) return left.length === 0 ? right : left;
  const merged: Edit[] = [];
  for (let [l, r] = [0, 0]; l < left.length || r < right.length;) {
    const [a, b] = [left[l], right[r]];
    const takesLeft = !b || (a !== undefined && (a.start - b.start || b.end - a.end) <= 0);
    const next = (takesLeft ? left[l++] : right[r++]) as Edit;
    const last = merged.at(-1);
    if (!last || next.start >= last.end) merged.push(next);
    else if (next.end > last.end) merged[merged.length - 1] = { ...last, end: next.end };
  }
  return merged;
}

/** How many characters the edits add. */
export function addedLength(edits: readonly Edit[]): number {
  return edits.reduce((sum, { start, end, text }) => sum + text.length - (end - start), 0);
}

export function applyEdits(text: string, edits: readonly Edit[]): string {
  let result = '';
  let copied = 0;
  for (const edit of edits) {
    result += text.slice(copied, edit.start) + edit.text;
    copied = edit.end;
  }
  return result + text.slice(copied);
}

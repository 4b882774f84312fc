/** Splits a changed text over the pieces of the original. The pieces before and after the change stay as they were. */
export function spread(text: string, pieces: readonly string[]): string[] {
  let [first, start] = [0, 0];
  while (first < pieces.length - 1 && text.startsWith(pieces[first] as string, start)) {
    start += (pieces[first++] as string).length;
  }
  let [last, end] = [pieces.length - 1, text.length];
  while (last > first && end - (pieces[last] as string).length >= start && text.endsWith(pieces[last] as string, end)) {
    end -= (pieces[last--] as string).length;
  }
  return pieces.map((piece, index) => {
    if (index === first) return text.slice(start, end);
    return index > first && index <= last ? '' : piece;
  });
}

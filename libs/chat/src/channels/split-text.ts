/** From the best place to cut to the worst. */
const BREAKS = [/\n[^\S\n]*\n/g, /\n/g, /[.!?]\s|[。！？]/g, /[^\S\u00a0\u202f]|[，、；]/g];

/**
 * Cuts a text into parts of at most `max` UTF-16 units (2 or more). Only white space is lost, and no part is blank.
 * A grapheme is cut only if it is longer than a part, and a surrogate pair never.
 */
export function splitText(text: string, max: number): string[] {
  const parts: string[] = [];
  for (let start = 0; start < text.length;) {
    const end = start + (text.length - start <= max ? max : cutIn(text.slice(start, start + max + 2), max));
    // Leading spaces stay, since they may be the indent of code.
    const part = text.slice(start, end).trimEnd();
    if (part) parts.push(part.replace(/^\s*\n/, ''));
    start = end;
  }
  return parts;
}

/** The window reaches one character past `max`, which tells whether a grapheme ends there. */
function cutIn(window: string, max: number): number {
  const graphemes = new Intl.Segmenter().segment(window);
  const graphemeStart = (at: number): number => graphemes.containing(at)!.index;
  for (const pattern of BREAKS) {
    const cuts = Array.from(window.slice(0, max).matchAll(pattern), (match) => match.index + match[0].length);
    // A good break near the start would make a needlessly short message.
    const cut = cuts.findLast((at) => at >= max / 3 && graphemeStart(at) === at);
    if (cut) return cut;
  }
  return graphemeStart(max) || (window.codePointAt(max - 1)! > 0xffff && max > 1 ? max - 1 : max);
}

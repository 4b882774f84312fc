// Finds where a text that is still being written can be cut, so that what comes before is redacted once and for all.
//
// A cut is at one character, such as a space, that no match can ever include or reach across, whatever follows. The
// text up to it is then settled. The search later starts again at that character, which is all the context it needs.
//
// This must hold in every layer that search.ts reads. So a cut is never in JSON, in what may yet turn out to be JSON, or
// in an escape, and it must also be a cut of the text that the escapes decode to.
import type { Pausable } from '../pace.js';
import { type Edit, firstOverlapping } from './edits.js';
import { decodeLoose, findEscapeContexts, mayHaveEscapes, startOfUnfinishedEscape } from './escapes.js';
import { findJson, mayOpenJson } from './json-fields.js';
import { LayeredText, MAX_LAYERS } from './layered-text.js';
import type { CutTest, Matcher } from './matcher.js';
import { findEdits } from './search.js';

export interface Cut {
  at: number;
  /** For the LayeredText that starts at the cut. */
  escapedLayers: number;
}

interface Cuts {
  allows: CutTest;
  escapedLayers: number;
}

/** Parts of words, escapes and surrogate pairs, and the quote, whose meaning depends on the character before. */
const NEVER_CUT = /[\w"\\%+=:\ud800-\udfff]/;
const NO_CUTS: Cuts = { allows: () => false, escapedLayers: 0 };
/** What trying one character may cost, as a WorkMeter counts. Passing over this many costs the same. */
const TEST_COST = 400;

/** The last cut at or after `from`. */
export function* findLastCut(source: LayeredText, from: number, matcher: Matcher): Pausable<Cut | undefined> {
  let cuts: Cuts | undefined;
  for (let at = source.text.length - 1; at >= from; at--) {
    if ((at + 1) % TEST_COST === 0 && matcher.meter.due(TEST_COST)) yield;
    if (NEVER_CUT.test(source.text.charAt(at))) continue;
    cuts ??= yield* findCuts(source.text, source.escapedLayers, 0, matcher);
    if (cuts.allows(at)) return { at, escapedLayers: cuts.escapedLayers };
    if (matcher.meter.due(TEST_COST)) yield;
  }
  return undefined;
}

function* findCuts(given: string, escapedLayers: number, depth: number, matcher: Matcher): Pausable<Cuts> {
  if (depth > MAX_LAYERS) return NO_CUTS;
  const text = withoutHalfCharacter(given);
  const allowsAsWritten = yield* matcher.findCuts(text);
  const json = mayOpenJson(text) ? yield* findJson(text, matcher.meter) : undefined;

  // Only the stretch after the last JSON is tried. An earlier one had its turn while it was the last.
  const end = json?.unsettledFrom ?? text.length;
  const start = json?.regions.findLast((region) => region.start < end)?.end ?? 0;
  const first = json?.settledTo ?? 0;
  const stretch = text.slice(start, end);
  const contexts = yield* findEscapeContexts(stretch, matcher.meter);
  const allowsHere = (at: number): boolean =>
    at >= first &&
    at < end &&
    !firstOverlapping(contexts, { start: at - start, end: at - start + 1 }) &&
    allowsAsWritten(at);

  const decoded = mayHaveEscapes(stretch) ? yield* decodeLoose(stretch, matcher.meter) : undefined;
  const toInner = (at: number): number => decoded?.fromOriginal(at) ?? at;
  const innerText = (decoded?.text ?? stretch).slice(0, toInner(startOfUnfinishedEscape(stretch)));
  if (innerText === text) return { allows: allowsHere, escapedLayers };

  const inherited = start === 0 ? escapedLayers : 0;
  const isEscaped = inherited > 0 || (decoded?.escapes.length ?? 0) > 0;
  const inner = yield* findCuts(innerText, Math.max(0, inherited - 1), depth + 1, matcher);
  const last = start > 0 && !isEscaped ? yield* findUndecidedEdit(text, start, innerText, matcher) : Infinity;
  return {
    allows: (at) => at < last && allowsHere(at) && inner.allows(toInner(at - start)),
    escapedLayers: isEscaped ? inner.escapedLayers + 1 : 0,
  };
}

/**
 * A stretch after JSON is also searched by itself, where `^` matches at its start, but only if it has an escape. This
 * gives the start of the first edit that depends on whether one is still to come.
 */
function* findUndecidedEdit(text: string, start: number, stretch: string, matcher: Matcher): Pausable<number> {
  const alone = yield* findEdits(new LayeredText(stretch), matcher);
  const certain = alone.length > 0 ? yield* matcher.find(text) : [];
  const isCertain = (edit: Edit): boolean => {
    const range = { start: start + edit.start, end: start + edit.end };
    const same = firstOverlapping(certain, range);
    return same?.start === range.start && same.end === range.end && same.text === edit.text;
  };
  return start + (alone.find((edit) => !isCertain(edit))?.start ?? Infinity);
}

/** Leaves out the first half of a surrogate pair at the end. */
function withoutHalfCharacter(text: string): string {
  return (text.charCodeAt(text.length - 1) & 0xfc00) === 0xd800 ? text.slice(0, -1) : text;
}

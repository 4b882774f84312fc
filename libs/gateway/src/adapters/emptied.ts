import { Json } from '#contracts';
import { textAt } from './text-at.js';

/** Members whose few values tell the variants of an output apart. */
const TELLS_VARIANT = /^(?:type|status|mode|kind|method|action|cell_type|edit_mode)$/;
const HOLDS_TEXT = ['stdout', 'content', 'result', 'output'];
const EMPTY: Partial<Record<Json['kind'], Json>> = { string: Json.of(''), number: Json.of(0), array: Json.of([]) };

/**
 * A tool's output with nothing left in it but its shape. Claude Code shows the model the original in place of a
 * replacement that does not fit the tool's schema.
 */
export function emptied(output: Json): Json {
  const members = output.members();
  if (!members) return EMPTY[output.kind] ?? output;
  const texts = [...members].map(([key, value]) => {
    const isKept = TELLS_VARIANT.test(key) && /^"[A-Za-z_/-]{1,24}"$/.test(value.text);
    return `${JSON.stringify(key)}:${(isKept ? value : emptied(value)).text}`;
  });
  return Json.trusted(`{${texts.join()}}`);
}

/** What Claude Code takes in place of a tool's output, with the note where the tool has its text. */
export function withheld(toolName: string | undefined, output: Json, note: string): Json {
  if (output.kind === 'string') return Json.of(note);
  if (output.kind !== 'object' || toolName?.startsWith('mcp__')) return Json.of([{ type: 'text', text: note }]);
  // Also for a picture or a PDF, which a model's provider would refuse if it were empty.
  if (toolName === 'Read') {
    return Json.of({ type: 'text', file: { filePath: '', content: note, numLines: 1, startLine: 1, totalLines: 1 } });
  }
  const member = HOLDS_TEXT.find((name) => textAt(output, name) !== undefined);
  return member ? emptied(output).with(member, Json.of(note)) : emptied(output);
}

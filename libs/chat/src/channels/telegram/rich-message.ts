import { asArray, asObject, asString, type JsonObject, objectsIn } from '#contracts';
import { label, lines } from '../labels.js';
import { attachmentOf, linked, type Picture, pictureOf } from './attachments.js';

/** A rich message, which has blocks in place of a text, as plain text. Its pictures are added to `pictures`. */
export function richText(blocks: unknown, pictures: Picture[]): string {
  return objectsIn(blocks)
    .map((block) => blockText(block, pictures))
    .filter(Boolean)
    .join('\n');
}

// By field and not by type, so that a block of a new type still gives its text.
function blockText(block: JsonObject, pictures: Picture[]): string {
  const { summary, text, expression, blocks, items, cells, buttons, credit, caption, voice_note } = block;
  const picture = pictureOf(block);
  if (picture) pictures.push(picture);
  const rows = asArray(cells).map((row) => asArray(row).map(asObject).map(inline).join(' | '));
  return lines(
    inline(summary),
    inline(text ?? expression),
    attachmentOf(voice_note ? { voice: voice_note } : block),
    richText(blocks, pictures),
    asArray(items)
      .map(asObject)
      .map((item) => `${markOf(item)} ${richText(item.blocks, pictures)}`)
      .join('\n'),
    rows.join('\n'),
    Array.isArray(buttons) && label('buttons', ...buttons.map(inline)),
    inline(caption),
    inline(credit ?? asObject(caption).credit),
  );
}

function markOf({ has_checkbox, is_checked, label: mark }: JsonObject): string {
  if (has_checkbox) return is_checked ? '☑' : '☐';
  return asString(mark) || '-';
}

function inline(rich: unknown): string {
  if (typeof rich !== 'object' || rich === null) return asString(rich);
  if (Array.isArray(rich)) return rich.map(inline).join('');
  const { text, alternative_text, expression, button, url } = asObject(rich);
  return linked(inline(text ?? alternative_text ?? expression ?? button), url);
}

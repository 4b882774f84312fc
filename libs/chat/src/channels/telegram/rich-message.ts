import { label, lines } from '../labels.js';
import { type Fields, fieldsOf, listOf, textOf } from '../loose.js';
import { attachmentOf, linked, type Picture, pictureOf } from './attachments.js';

/** A rich message, which has blocks in place of a text, as plain text. Its pictures are added to `pictures`. */
export function richText(blocks: unknown, pictures: Picture[]): string {
  return listOf(blocks)
    .map((block) => blockText(block, pictures))
    .filter(Boolean)
    .join('\n');
}

// By field and not by type, so that a block of a new type still gives its text.
function blockText(block: Fields, pictures: Picture[]): string {
  const { summary, text, expression, blocks, items, cells, buttons, credit, caption, voice_note } = block;
  const picture = pictureOf(block);
  if (picture) pictures.push(picture);
  const rows = Array.isArray(cells) ? cells.map((row) => listOf(row).map(inline).join(' | ')) : [];
  return lines(
    inline(summary),
    inline(text ?? expression),
    attachmentOf(voice_note ? { voice: voice_note } : block),
    richText(blocks, pictures),
    listOf(items)
      .map((item) => `${markOf(item)} ${richText(item.blocks, pictures)}`)
      .join('\n'),
    rows.join('\n'),
    Array.isArray(buttons) && label('buttons', ...buttons.map(inline)),
    inline(caption),
    inline(credit ?? fieldsOf(caption).credit),
  );
}

function markOf({ has_checkbox, is_checked, label: mark }: Fields): string {
  if (has_checkbox) return is_checked ? '☑' : '☐';
  return textOf(mark) || '-';
}

function inline(rich: unknown): string {
  if (typeof rich !== 'object' || rich === null) return textOf(rich);
  if (Array.isArray(rich)) return rich.map(inline).join('');
  const { text, alternative_text, expression, button, url } = fieldsOf(rich);
  return linked(inline(text ?? alternative_text ?? expression ?? button), url);
}

import { asArray, asObject, asString, type JsonObject, objectsIn } from '#contracts';
import { placeholder, joinLines } from '../labels.js';
import { describeAttachment, withUrl, type PhotoSizes, findPhoto } from './attachments.js';

/** A rich message, which has blocks in place of a text, as plain text. Its pictures are added to `pictures`. */
export function richText(blocks: unknown, pictures: PhotoSizes[]): string {
  return objectsIn(blocks)
    .map((block) => blockText(block, pictures))
    .filter(Boolean)
    .join('\n');
}

// By field and not by type, so that a block of a new type still gives its text.
function blockText(block: JsonObject, pictures: PhotoSizes[]): string {
  const { summary, text, expression, blocks, items, cells, buttons, credit, caption, voice_note } = block;
  const picture = findPhoto(block);
  if (picture) pictures.push(picture);
  const rows = asArray(cells).map((row) => asArray(row).map(asObject).map(inlineText).join(' | '));
  return joinLines(
    inlineText(summary),
    inlineText(text ?? expression),
    describeAttachment(voice_note ? { voice: voice_note } : block),
    richText(blocks, pictures),
    asArray(items)
      .map(asObject)
      .map((item) => `${listMarker(item)} ${richText(item.blocks, pictures)}`)
      .join('\n'),
    rows.join('\n'),
    Array.isArray(buttons) && placeholder('buttons', ...buttons.map(inlineText)),
    inlineText(caption),
    inlineText(credit ?? asObject(caption).credit),
  );
}

function listMarker({ has_checkbox, is_checked, label: mark }: JsonObject): string {
  if (has_checkbox) return is_checked ? '☑' : '☐';
  return asString(mark) || '-';
}

function inlineText(rich: unknown): string {
  if (typeof rich !== 'object' || rich === null) return asString(rich);
  if (Array.isArray(rich)) return rich.map(inlineText).join('');
  const { text, alternative_text, expression, button, url } = asObject(rich);
  return withUrl(inlineText(text ?? alternative_text ?? expression ?? button), url);
}

/**
 * Characters that cannot be seen, pass for a space, or reorder the text around them. Spaces, tabs and line breaks are
 * left out: JSON has them only between its values.
 */
const INVISIBLE = /(?![ \t\r\n])[\p{Cc}\p{Cf}\p{Cs}\p{Co}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;

function unicodeEscape(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** Escapes the characters that a reader cannot see. It uses JSON's escapes, so JSON keeps its meaning. */
export function escapeInvisible(text: string): string {
  return text.replaceAll(INVISIBLE, (character) => character.split('').map(unicodeEscape).join(''));
}

/** A name, in quotes if it has a space or a line break, which could otherwise go unnoticed. */
export function visibleName(name: string): string {
  return escapeInvisible(/^[^\s"\\]+$/.test(name) ? name : JSON.stringify(name));
}

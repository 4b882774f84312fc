/** Control characters, and the Unicode marks that reorder text or break lines. */
const UNSAFE = /[^\P{Cc}\n\t]|[\u2028-\u202e\u2066-\u2069]/gu;

/** Makes text safe to print in a terminal. It uses JSON's escapes, so one-line JSON keeps its meaning. */
export function escapeControls(text: string): string {
  return text.replaceAll('\r', '').replace(UNSAFE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function oneLine(text: string, maxLength = Infinity): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return line.length > maxLength ? `${line.slice(0, maxLength).replace(/\p{Cs}$/u, '')}…` : line;
}

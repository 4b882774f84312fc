/** Finds the key in pasted text: a header, or a line from .env or `npm start`, even with quotes or invisible marks. */
export function extractApiKey(text: string): string {
  const unquoted = (each: string): string => each.trim().replace(/^["'`“‘](.*)["'`”’]$/s, '$1');
  const label = /^\s*((authorization:\s*)?bearer\s+|(export\s+)?HOOKLINE_\w+_KEY\s*=|API key\s+)/i;
  return unquoted(unquoted(text.replaceAll(/[\u200b\u2060\ufeff]/g, '')).replace(label, '')).trim();
}

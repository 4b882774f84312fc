import type { YAMLError } from 'yaml';

export const STAR_ADVICE = 'a value that starts with * must be in quotes, as in events: ["*"]';
export const TAG_ADVICE = `a value that starts with ! must be in quotes, as in filter: '!has(data.a)'`;
export const DEPTH_ADVICE = 'values are nested too deeply';
export const ODD_SPACE = /^ *(?:- +)?[\u00A0\u2000-\u200B\u3000]/;
export const ODD_SPACE_ADVICE = 'this line is indented with a non-breaking or wide space; use ordinary spaces';

const QUOTE_ADVICE = 'check the indentation, and put a value that holds ": " or quotes wholly in single quotes';

/** Says how to mend a syntax error, given its line and the next. It quotes neither, since they may hold a secret. */
export function syntaxAdvice({ code, message }: YAMLError, [line = '', next = '']: string[]): string {
  if (code === 'TAB_AS_INDENT') return 'YAML cannot be indented with tabs; replace them with spaces';
  if (code === 'RESOURCE_EXHAUSTION') return DEPTH_ADVICE;
  if (ODD_SPACE.test(line)) return ODD_SPACE_ADVICE;
  if (/:[\u00A0\u3000]|^[\w -]+\uFF1A/.test(line)) return 'write an ordinary colon and an ordinary space after the key';
  if (line.startsWith('```')) return 'remove the ``` lines, which belong to Markdown';
  if (code === 'BAD_ALIAS') return STAR_ADVICE;
  if (/:\s+!/.test(line)) return TAG_ADVICE;
  if (/[[{](?:[^"']*[\s,])?\$\{/.test(line)) return 'inside [ ] or { }, put a value with ${NAME} in quotes';
  if (code === 'BAD_DQ_ESCAPE') return 'in double quotes a \\ starts an escape; write \\\\, or use single quotes';
  if (/^ *\t/.test(next) && !/^\s*["[\]{}]/.test(next)) return 'the next line is indented with a tab; use spaces';
  const cause = message.replace(/: ".*$/s, '');
  return ['BLOCK_AS_IMPLICIT_KEY', 'MULTILINE_IMPLICIT_KEY', 'UNEXPECTED_TOKEN', 'BAD_SCALAR_START'].includes(code)
    ? `${cause}; ${QUOTE_ADVICE}`
    : cause;
}

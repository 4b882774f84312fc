import { isUtf8 } from 'node:buffer';

const ESCAPE = '\x1b';

/** The escape sequences of COMPOUND_TEXT, and the encodings that read what follows them. */
const CHARACTER_SETS = Object.entries({
  '%G': 'utf-8',
  '$(A': 'gbk',
  '$)A': 'gbk',
  '$(B': 'euc-jp',
  '$)B': 'euc-jp',
  '$(C': 'euc-kr',
  '$)C': 'euc-kr',
  '-B': 'iso-8859-2',
  '-F': 'iso-8859-7',
  '-L': 'iso-8859-5',
});

/**
 * Decodes a text property without trusting its declared type, because programs put UTF-8 in those declared as Latin-1.
 */
export function decodeText(bytes: Buffer): string {
  if (!bytes.includes(ESCAPE)) return bytes.toString(isUtf8(bytes) ? 'utf8' : 'latin1');
  const [start, ...segments] = bytes.toString('latin1').split(ESCAPE);
  return start + segments.map(decodeSegment).join('');
}

function decodeSegment(segment: string): string {
  const [sequence, encoding] = CHARACTER_SETS.find(([known]) => segment.startsWith(known)) ?? [];
  if (!sequence) return segment.replace(/^[ -/]*[0-~]/, '');
  const bytes = Buffer.from(segment.slice(sequence.length), 'latin1');
  // "$(" puts the same two-byte codes as "$)" in the lower half.
  const raised = sequence.startsWith('$(') ? bytes.map((byte) => (byte > 0x20 ? byte | 0x80 : byte)) : bytes;
  return new TextDecoder(encoding).decode(raised);
}

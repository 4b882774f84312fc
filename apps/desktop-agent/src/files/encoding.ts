export interface Encoding {
  /** `latin1` stands for any older encoding: it gives every byte back as it was. */
  name: 'utf-8' | 'utf-16le' | 'utf-16be' | 'latin1';
  /** The byte-order mark, or nothing. */
  mark: Buffer;
}

export const UTF8: Encoding = { name: 'utf-8', mark: Buffer.alloc(0) };

const MARKED: Encoding[] = [
  { name: 'utf-8', mark: Buffer.from([0xef, 0xbb, 0xbf]) },
  { name: 'utf-16le', mark: Buffer.from([0xff, 0xfe]) },
  { name: 'utf-16be', mark: Buffer.from([0xfe, 0xff]) },
];

/** Undefined for what is not text. Unless `whole`, the bytes may stop within a character. */
export function encodingOf(bytes: Buffer, whole: boolean): Encoding | undefined {
  const marked = MARKED.find(({ mark }) => bytes.subarray(0, mark.length).equals(mark));
  if (marked) return marked;
  if (bytes.includes(0)) return unmarkedUtf16(bytes);
  try {
    new TextDecoder('utf-8', { fatal: true }).decode(bytes, { stream: !whole });
    return UTF8;
  } catch {
    return { ...UTF8, name: 'latin1' };
  }
}

/** Without a mark, UTF-16 shows only where it is mostly ASCII. */
function unmarkedUtf16(bytes: Buffer): Encoding | undefined {
  return (['utf-16le', 'utf-16be'] as const)
    .map((name) => ({ ...UTF8, name }))
    .find((encoding) => {
      const start = decode(bytes.subarray(0, 1024), encoding);
      return !/[^\P{Cc}\t\r\n]/u.test(start) && start.replaceAll(/[^ -~\s]/g, '').length > start.length / 2;
    });
}

export function decode(bytes: Buffer, { name, mark }: Encoding): string {
  const body = bytes.subarray(mark.length);
  if (name !== 'utf-16be') return body.toString(name);
  const swapped = Buffer.from(body.subarray(0, body.length - (body.length % 2))).swap16();
  return swapped.toString('utf16le');
}

export function encode(text: string, { name, mark }: Encoding): Buffer {
  return Buffer.concat([mark, name === 'utf-16be' ? Buffer.from(text, 'utf16le').swap16() : Buffer.from(text, name)]);
}

export function usesCrlf(text: string): boolean {
  return text[text.indexOf('\n') - 1] === '\r';
}

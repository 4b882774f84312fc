import { isUtf8 } from 'node:buffer';
import { StringDecoder } from 'node:string_decoder';
import { kernel32 } from './bindings.js';

const CP_OEMCP = 1;
const LINE_FEED = 0x0a;
const LONGEST_LINE = 65_536;

/** cmd and Windows' own programs write in the OEM code page, git and Node in UTF-8, and one command may run both. */
export class ConsoleDecoder {
  #pending: Buffer = Buffer.alloc(0);
  /** Decodes a line that is too long to buffer, as UTF-8. */
  #overflow?: StringDecoder;

  write(chunk: Buffer): string {
    let bytes = Buffer.concat([this.#pending, chunk]);
    let text = '';
    for (let end = bytes.indexOf(LINE_FEED) + 1; end > 0; end = bytes.indexOf(LINE_FEED) + 1) {
      text += this.#finish(bytes.subarray(0, end));
      bytes = bytes.subarray(end);
    }
    const holds = bytes.length <= LONGEST_LINE;
    this.#pending = holds ? bytes : Buffer.alloc(0);
    return holds ? text : text + (this.#overflow ??= new StringDecoder()).write(bytes);
  }

  end(): string {
    return this.#finish(this.#pending);
  }

  #finish(line: Buffer): string {
    const text = this.#overflow?.end(line) ?? (isUtf8(line) ? line.toString() : fromOem(line));
    this.#overflow = undefined;
    return text;
  }
}

function fromOem(bytes: Buffer): string {
  const wide = Buffer.alloc(bytes.length * 2);
  const length = kernel32.MultiByteToWideChar(CP_OEMCP, 0, bytes, bytes.length, wide, bytes.length);
  return wide.toString('utf16le', 0, length * 2);
}

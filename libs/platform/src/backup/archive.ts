import { createHash } from 'node:crypto';
import { pipeline, Readable } from 'node:stream';
import { constants, createGunzip, createGzip } from 'node:zlib';
import { StartupError } from '../settings/startup-error.js';

/*
 * A backup is one line of text, then gzip. Inside are sections, then the SHA-256 of them all. A section is a run of
 * frames, each its length in four bytes and its content, and ends with an empty one.
 */
export const SIGNATURE = 'Hookline backup ';
const FIRST_LINE = Buffer.from(`${SIGNATURE}1\n`);
const FRAME_BYTES = 256 * 1024;
const END_OF_SECTION = Buffer.alloc(4);

export type Section = AsyncIterable<Buffer> | Iterable<Buffer>;

export async function* writeArchive(sections: AsyncIterable<Section> | Iterable<Section>): AsyncGenerator<Buffer> {
  yield FIRST_LINE;
  // A failure of either stream is thrown by the reading of the last.
  yield* pipeline(Readable.from(framed(sections)), createGzip({ level: constants.Z_BEST_SPEED }), () => {});
}

async function* framed(sections: AsyncIterable<Section> | Iterable<Section>): AsyncGenerator<Buffer> {
  const hash = createHash('sha256');
  for await (const section of sections) {
    for await (const chunk of section) {
      for (let at = 0; at < chunk.length; at += FRAME_BYTES) {
        const frame = Buffer.concat([END_OF_SECTION, chunk.subarray(at, at + FRAME_BYTES)]);
        frame.writeUInt32BE(frame.length - 4);
        hash.update(frame);
        yield frame;
      }
    }
    hash.update(END_OF_SECTION);
    yield END_OF_SECTION;
  }
  yield hash.digest();
}

/** Take each section in turn, then `finish`. What was read can be trusted only once that has returned. */
export class ArchiveReader {
  private readonly hash = createHash('sha256');
  private buffered: Buffer = Buffer.alloc(0);

  private constructor(
    private readonly name: string,
    private chunks: AsyncIterator<Buffer>,
  ) {}

  static async open(name: string, source: AsyncIterable<Buffer>): Promise<ArchiveReader> {
    const chunks = source[Symbol.asyncIterator]();
    const reader = new ArchiveReader(name, chunks);
    await reader.fill(FIRST_LINE.length);
    const line = reader.buffered.subarray(0, FIRST_LINE.length);
    if (!line.equals(FIRST_LINE)) {
      const isNewer = new RegExp(`^${SIGNATURE}([2-9]\n|\\d\\d)`).test(line.toString());
      throw new StartupError(
        isNewer ? `${name} was made by a newer Hookline; upgrade Hookline` : `${name} is not a Hookline backup`,
      );
    }
    const start = reader.buffered.subarray(FIRST_LINE.length);
    async function* rest(): AsyncGenerator<Buffer> {
      yield start;
      yield* { [Symbol.asyncIterator]: (): AsyncIterator<Buffer> => chunks };
    }
    reader.buffered = Buffer.alloc(0);
    const inflated = pipeline(Readable.from(rest()), createGunzip({ chunkSize: FRAME_BYTES }), () => {});
    reader.chunks = inflated[Symbol.asyncIterator]();
    return reader;
  }

  async *section(): AsyncGenerator<Buffer> {
    for (;;) {
      const length = (await this.take(4)).readUInt32BE();
      if (length === 0) return;
      if (length > FRAME_BYTES) throw this.damaged('a frame is too long');
      yield await this.take(length);
    }
  }

  async finish(): Promise<void> {
    const expected = this.hash.copy().digest();
    if (!expected.equals(await this.take(expected.length))) throw this.damaged('its checksum does not match');
    if (await this.fill(1)) throw this.damaged('something follows its end');
  }

  damaged(cause: string): StartupError {
    return new StartupError(`${this.name} is damaged or cut short (${cause}); use another copy`);
  }

  private async take(length: number): Promise<Buffer> {
    if (!(await this.fill(length))) throw this.damaged('it ends too soon');
    const taken = this.buffered.subarray(0, length);
    this.buffered = this.buffered.subarray(length);
    this.hash.update(taken);
    return taken;
  }

  private async fill(length: number): Promise<boolean> {
    while (this.buffered.length < length) {
      const next = await this.chunks.next().catch((error: NodeJS.ErrnoException) => {
        throw error.code?.startsWith('Z_') ? this.damaged(error.message) : error;
      });
      if (next.done) return false;
      this.buffered = Buffer.concat([this.buffered, next.value]);
    }
    return true;
  }
}

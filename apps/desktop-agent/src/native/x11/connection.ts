import { existsSync } from 'node:fs';
import { type Client, type Done, type Replies, type Screen, type Setup, x11, type XEvent } from './protocol.js';

const CONNECT_TIMEOUT_MS = 10_000;
const MAX_PROPERTY_WORDS = 16_384;
const BAD_WINDOW = 3;
const BAD_DRAWABLE = 9;

type Reply<Name> = Name extends keyof Replies ? Replies[Name] : void;

/** Returns undefined if the request failed because its window was destroyed, which can happen at any time. */
export async function ignoreDestroyed<Value>(asking: Promise<Value>): Promise<Value | undefined> {
  try {
    return await asking;
  } catch (error) {
    const code = (error as { error?: number }).error;
    if (code === BAD_WINDOW || code === BAD_DRAWABLE) return undefined;
    throw error;
  }
}

/** One connection to an X server, with promises. Once it is lost, every request fails. */
export class XConnection {
  readonly root: number;
  private readonly waiting = new Set<(error: Error) => void>();
  private readonly atoms = new Map<string, Promise<number>>();
  private lost?: Error;

  private constructor(
    readonly client: Client,
    readonly setup: Setup,
    readonly screen: Screen,
    name: string,
  ) {
    this.root = screen.root;
    // The package shares one cache among all clients, but atoms differ from server to server.
    client.atoms = {};
    client.stream?.once('close', () => this.lose(new Error(`The display ${name} has gone away`)));
  }

  /** The cookie comes from the file that XAUTHORITY names, or ~/.Xauthority. */
  static async open(name: string): Promise<XConnection> {
    let client: Client | undefined;
    let timer: NodeJS.Timeout | undefined;
    try {
      const { host, displayNum, screenNum } = x11.parseDisplay(name);
      const local = host === '' || host === 'unix';
      // Otherwise the package would go on to try a TCP port, which DISPLAY did not ask for.
      if (local && !existsSync(`/tmp/.X11-unix/X${displayNum}`)) throw new Error('no X server is running there');
      const setup = await new Promise<Setup>((resolve, reject) => {
        timer = setTimeout(() => reject(new Error('it does not answer')), CONNECT_TIMEOUT_MS);
        client = x11.createClient({ display: local ? `:${displayNum}` : name, shm: false }, (error, answer) =>
          error ? reject(error) : resolve(answer),
        );
        // This listener stays. Later errors belong to requests that nobody awaits, or come just before 'close'.
        client.on('error', reject);
      });
      const screen = setup.screen[Number(screenNum)];
      if (!screen) throw new Error(`it has no screen ${screenNum}`);
      return new XConnection(client!, setup, screen, name);
    } catch (error) {
      client?.stream?.destroy();
      // A server that refuses hangs up, at times before its reason can be read.
      const reason = (error as Error).message
        .trim()
        .replace(/.*(EPIPE|ECONNRESET|closed before setup).*/, 'it hung up');
      const hint = /authori|cookie|hung up/i.test(reason) ? '. Set XAUTHORITY to the file that has its cookie' : '';
      throw new Error(`The display ${name} cannot be opened: ${reason}${hint}`, { cause: error });
    } finally {
      clearTimeout(timer);
    }
  }

  /** Wraps a callback-style request, such as an extension's, in a promise. */
  ask<Value>(send: (done: Done<Value>) => void): Promise<Value> {
    return new Promise((resolve, reject) => {
      if (this.lost) return reject(this.lost);
      send((error, reply) => {
        this.waiting.delete(reject);
        if (error) reject(error);
        else resolve(reply);
        return true;
      });
      this.waiting.add(reject);
    });
  }

  /** Sends a core request at once, by the package's name for it. Resolves when the server has carried it out. */
  request<Name extends string>(name: Name, ...args: unknown[]): Promise<Reply<Name>> {
    const requests = this.client as unknown as Record<Name, (...all: unknown[]) => void>;
    return this.ask((done) => requests[name](...args, done));
  }

  /** Undefined if the server lacks it. */
  async extension<Extension>(name: string): Promise<Extension | undefined> {
    try {
      return await this.ask<Extension>((done) => this.client.require(name, done));
    } catch (error) {
      if (this.lost) throw error;
      return undefined;
    }
  }

  atom(name: string): Promise<number> {
    if (!this.atoms.has(name)) this.atoms.set(name, this.request('InternAtom', false, name));
    return this.atoms.get(name)!;
  }

  async property(window: number, name: string): Promise<Replies['GetProperty']> {
    return this.request('GetProperty', 0, window, await this.atom(name), 0, 0, MAX_PROPERTY_WORDS);
  }

  /** Empty if the property is not set, or is not of numbers. */
  async numbers(window: number, name: string): Promise<number[]> {
    const { format, data } = await this.property(window, name);
    return format === 32 ? Array.from({ length: data.length / 4 }, (_, index) => data.readUInt32LE(index * 4)) : [];
  }

  /** Text is written as UTF-8, and numbers with 32 bits. */
  async setProperty(window: number, name: string, type: string, value: string | number[]): Promise<void> {
    const atoms = await Promise.all([this.atom(name), this.atom(type)]);
    const data = typeof value === 'string' ? [8, Buffer.from(value)] : [32, value];
    await this.request('ChangeProperty', 0, window, ...atoms, ...data);
  }

  /** Subscribes to more of a window's events, and returns its attributes as read after subscribing. */
  async select(window: number, mask: number): Promise<Replies['GetWindowAttributes']> {
    const attributes = await this.request('GetWindowAttributes', window);
    if ((attributes.myEventMasks & mask) === mask) return attributes;
    await this.request('ChangeWindowAttributes', window, { eventMask: attributes.myEventMasks | mask });
    return this.request('GetWindowAttributes', window);
  }

  /** Sends an EWMH request to the window manager. */
  async sendToManager(window: number, message: string, data: number[]): Promise<void> {
    await this.request('SendClientMessage', this.root, window, await this.atom(message), 32, data);
  }

  async sync(): Promise<void> {
    await this.request('GetInputFocus');
  }

  /** Returns a function that unsubscribes. */
  onEvent(listener: (event: XEvent) => void): () => void {
    this.client.on('event', listener);
    return () => this.client.off('event', listener);
  }

  onLost(listener: () => void): void {
    this.client.once('lost', listener);
  }

  close(): void {
    this.lose(new Error('The display has been closed'));
    this.client.stream?.destroy();
  }

  private lose(error: Error): void {
    if (this.lost) return;
    this.lost = error;
    for (const reject of this.waiting) reject(error);
    this.waiting.clear();
    this.client.emit('lost');
  }
}

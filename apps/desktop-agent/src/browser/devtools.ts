import { EventEmitter, once } from 'node:events';
import { WebSocket } from 'ws';
import type { Machine } from '../machine.js';

const TIMEOUT_MS = 5000;
const MAX_MESSAGE_BYTES = 32 * 1024 * 1024;

/** Chromium calls itself Chrome in the protocol, so a deny list may know the browser by either name. */
const APP_NAMES = {
  Chrome: [
    { displayName: 'Google Chrome', process: 'chrome' },
    { displayName: 'Chromium', process: 'chromium' },
  ],
  'Microsoft Edge': [{ displayName: 'Microsoft Edge', process: 'msedge' }],
};

export interface TargetInfo {
  targetId: string;
  type: string;
  /** Set on pages that are not tabs, such as prerendered ones. */
  subtype?: string;
  url: string;
  title: string;
}

interface Message {
  id?: number;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: { message: string };
}

export function isTab({ type, subtype, url }: TargetInfo): boolean {
  return type === 'page' && !subtype && !url.startsWith('devtools:');
}

/** The URL of the browser's WebSocket. It keeps the host and port that the user gave, whatever the browser reports. */
export async function findSocketUrl(devToolsUrl: string): Promise<string> {
  if (/^wss?:/i.test(devToolsUrl)) return devToolsUrl;
  const { webSocketDebuggerUrl } = await fetchJson<{ webSocketDebuggerUrl: string }>(devToolsUrl, 'version');
  return new URL(new URL(webSocketDebuggerUrl).pathname, devToolsUrl.replace(/^http/i, 'ws')).href;
}

/** Target ids, most recently opened or focused first. Empty if the browser serves only the WebSocket. */
export async function recentTargets(devToolsUrl: string): Promise<string[]> {
  return fetchJson<{ id: string }[]>(devToolsUrl, 'list')
    .then((targets) => targets.map(({ id }) => id))
    .catch(() => []);
}

async function fetchJson<Answer>(devToolsUrl: string, what: string): Promise<Answer> {
  const url = new URL(`/json/${what}`, devToolsUrl.replace(/^ws/i, 'http'));
  // oxlint-disable-next-line no-restricted-globals -- the user's own browser, on the user's own computer
  const response = await fetch(url, { redirect: 'error', signal: AbortSignal.timeout(TIMEOUT_MS) });
  return (await response.json()) as Answer;
}

/** A connection to a browser. It emits the protocol's events under their names. */
export class DevTools extends EventEmitter {
  readonly closed: Promise<void>;
  private readonly waiting = new Map<number, (answer: Message) => void>();
  private lastId = 0;

  static async open(devToolsUrl: string): Promise<DevTools> {
    const options = { handshakeTimeout: TIMEOUT_MS, maxPayload: MAX_MESSAGE_BYTES, perMessageDeflate: false };
    const socket = new WebSocket(await findSocketUrl(devToolsUrl), options);
    const devTools = new DevTools(socket);
    await once(socket, 'open');
    return devTools;
  }

  private constructor(private readonly socket: WebSocket) {
    super();
    socket.on('error', () => this.close());
    socket.on('message', (data: Buffer) => this.receive(data));
    this.closed = new Promise((resolve) => {
      socket.once('close', () => {
        for (const answer of this.waiting.values()) answer({ error: { message: 'the browser has gone' } });
        resolve();
      });
    });
  }

  send<Result>(method: string, params: object = {}, sessionId?: string): Promise<Result> {
    const id = ++this.lastId;
    return new Promise((resolve, reject) => {
      const answer = ({ result, error }: Message): void => {
        this.waiting.delete(id);
        if (error) reject(new Error(error.message));
        else resolve(result as Result);
      };
      this.waiting.set(id, answer);
      this.socket.send(JSON.stringify({ id, method, params, sessionId }), (error) => error && answer({ error }));
    });
  }

  close(): void {
    this.socket.terminate();
  }

  private receive(data: Buffer): void {
    try {
      const message = JSON.parse(data.toString()) as Message;
      if (message.id) this.waiting.get(message.id)?.(message);
      else if (message.method) this.emit(message.method, message.params);
    } catch {
      this.close();
    }
  }
}

/** The app's name for a product such as `Chrome/156.0`, or undefined if the deny list covers it. */
export function allowedApp(product: string, machine: Pick<Machine, 'denies'>): string | undefined {
  const app = product.startsWith('Edg') ? 'Microsoft Edge' : 'Chrome';
  return APP_NAMES[app].some((name) => machine.denies(name)) ? undefined : app;
}

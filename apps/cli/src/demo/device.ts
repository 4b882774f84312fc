import { randomUUID } from 'node:crypto';
import { WebSocket } from 'ws';
import { type DesktopContext, DEVICE_PROTOCOL, type WindowContext } from '#contracts';
import { version } from '#contracts/command';

const bounds = { x: 0, y: 0, width: 1440, height: 900 };
const WINDOWS: WindowContext[] = [
  { id: '1', title: 'orders.ts - shop', process: 'editor', displayName: 'Editor', type: 'ide', bounds },
  { id: '2', title: 'Order 1042 - Shop admin', process: 'browser', displayName: 'Browser', type: 'browser', bounds },
  { id: '3', title: 'Support queue', process: 'chat', displayName: 'Chat', type: 'communication', bounds },
];

/** Speaks the device protocol with made-up windows. It reads nothing from this computer, and offers no tools. */
export class ScriptedDevice {
  private readonly installationId = randomUUID();
  private socket?: WebSocket;
  private turn = 0;

  constructor(
    private readonly url: string,
    private readonly apiKey: string,
  ) {}

  /** Brings another window to the front, and connects first if necessary. */
  async switchWindow(): Promise<void> {
    if (this.socket?.readyState !== WebSocket.OPEN) await this.connect();
    const front = this.turn++ % WINDOWS.length;
    const windows = [...WINDOWS.slice(front), ...WINDOWS.slice(0, front)];
    const desktop: DesktopContext = { active: windows[0]!, windows };
    const changes = [{ path: 'src/orders.ts', change: 'changed', at: new Date().toISOString() }];
    const sources = [
      { id: 'desktop', state: 'connected', data: desktop },
      { id: 'file:/demo/shop', state: 'connected', data: { folder: '/demo/shop', changes } },
    ];
    this.socket?.send(JSON.stringify({ type: 'snapshot', sources }));
  }

  close(): void {
    this.socket?.terminate();
  }

  private connect(): Promise<unknown> {
    const headers = { authorization: `Bearer ${this.apiKey}` };
    const socket = (this.socket = new WebSocket(`${this.url}/v1/devices/connect`, {
      headers,
      handshakeTimeout: 10_000,
    }));
    const hello = {
      type: 'hello',
      protocol: DEVICE_PROTOCOL,
      installationId: this.installationId,
      name: 'Scripted laptop',
      platform: 'linux',
      version: version(),
      tools: [],
      unavailable: {},
    };
    return new Promise((resolve, reject) => {
      socket.once('open', () => socket.send(JSON.stringify(hello)));
      socket.once('message', resolve).on('error', reject);
      socket.once('close', (code) => reject(new Error(`the device's connection was closed with ${code}`)));
    });
  }
}

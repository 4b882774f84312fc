import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import type { Profiler as Protocol } from 'node:inspector';
import { basename, join } from 'node:path';
import { WebSocket } from 'ws';
import { columns } from '../figures.js';

const FUNCTIONS_SHOWN = 25;

/** Takes CPU profiles through a Node process's inspector, so that they leave out its start and the warm-ups. */
export class Profiler {
  private constructor(
    private readonly socket: WebSocket,
    private readonly folder: string,
  ) {}

  static async attach(port: number, folder: string): Promise<Profiler> {
    const [target] = (await (await fetch(`http://127.0.0.1:${port}/json`)).json()) as {
      webSocketDebuggerUrl: string;
    }[];
    const socket = new WebSocket(target!.webSocketDebuggerUrl);
    await once(socket, 'open');
    mkdirSync(folder, { recursive: true });
    const profiler = new Profiler(socket, folder);
    await profiler.call('Profiler.enable');
    return profiler;
  }

  async start(): Promise<void> {
    await this.call('Profiler.start');
  }

  /** Writes the profile, and prints the functions that took the most time themselves. */
  async stop(name: string): Promise<void> {
    const { profile } = (await this.call('Profiler.stop')) as Protocol.StopReturnType;
    const file = join(this.folder, `${name}.cpuprofile`);
    writeFileSync(file, JSON.stringify(profile));
    console.error(`${file}\n${columns(busiest(profile))}`);
  }

  /** Node does not end while an inspector is attached. */
  detach(): void {
    this.socket.terminate();
  }

  private async call(method: string): Promise<unknown> {
    this.socket.send(JSON.stringify({ id: 1, method }));
    const [message] = await once(this.socket, 'message');
    return JSON.parse(String(message)).result;
  }
}

function busiest({ nodes }: Protocol.Profile): string[][] {
  const hits = new Map<string, number>();
  for (const { callFrame, hitCount = 0 } of nodes) {
    const place = callFrame.url && `${basename(callFrame.url)}:${callFrame.lineNumber + 1}`;
    const name = `${callFrame.functionName || '(anonymous)'} ${place}`;
    hits.set(name, (hits.get(name) ?? 0) + hitCount);
  }
  const total = nodes.reduce((sum, { hitCount = 0 }) => sum + hitCount, 0);
  const ranked = [...hits].toSorted(([, a], [, b]) => b - a).slice(0, FUNCTIONS_SHOWN);
  return ranked.map(([name, count]) => [`${((count / total) * 100).toFixed(1)}%`, name]);
}

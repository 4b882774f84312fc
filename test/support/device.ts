import { randomUUID } from 'node:crypto';
import { dial } from './web-sockets.js';

export interface DeviceCall {
  callId: string;
  runId: string;
  tool: string;
  input: any;
  timeoutMs: number;
}

export interface DeviceScript {
  installationId?: string;
  name?: string;
  /** A name stands for a tool that takes anything; an object needs only the fields that matter. */
  tools?: (string | { name: string; [field: string]: unknown })[];
  unavailable?: Record<string, string>;
  /** Sent as a snapshot after the welcome. */
  sources?: object[];
  /** Gives the fields of the result: `output`, `image` or `error`. Undefined leaves the call unanswered. */
  answer?: (call: DeviceCall) => object | undefined | Promise<object | undefined>;
}

export function helloFrame({
  installationId = randomUUID(),
  name = 'laptop',
  tools = [],
  unavailable = {},
}: DeviceScript = {}) {
  const offer = { description: 'A tool.', inputSchema: { type: 'object' }, readOnly: false, timeoutMs: 30_000 };
  const offers = tools.map((tool) => ({ ...offer, ...(typeof tool === 'string' ? { name: tool } : tool) }));
  return {
    type: 'hello',
    protocol: 1,
    installationId,
    name,
    platform: 'linux',
    version: '1.0.0',
    tools: offers,
    unavailable,
  };
}

/** An open socket that has said nothing yet. */
export async function dialAsDevice(url: string, apiKey: string) {
  const peer = await dial(`${url}/v1/devices/connect`, { headers: { authorization: `Bearer ${apiKey}` } });
  return { ...peer, send: (frame: object) => peer.socket.send(JSON.stringify(frame)) };
}

/** A scripted device that has been welcomed. */
export async function connectDevice(url: string, apiKey: string, script: DeviceScript = {}) {
  const { socket, closed, messages, send } = await dialAsDevice(url, apiKey);
  const hello = helloFrame(script);
  async function answer(call: DeviceCall) {
    const result = await script.answer?.(call);
    if (result) send({ type: 'result', callId: call.callId, ...result });
  }
  const welcomed = new Promise<{ deviceId: string }>((resolve, reject) => {
    void closed.then(({ code, reason }) => reject(new Error(`closed with ${code}: ${reason}`)));
    socket.on('message', (data: Buffer) => {
      const frame = JSON.parse(data.toString());
      if (frame.type === 'welcome') resolve(frame);
      if (frame.type === 'call') void answer(frame);
    });
  });
  send(hello);
  const { deviceId } = await welcomed;
  const snapshot = (sources: object[], paused = false) => send({ type: 'snapshot', sources, paused });
  if (script.sources) snapshot(script.sources);
  return {
    id: deviceId,
    installationId: hello.installationId,
    socket,
    closed,
    send,
    snapshot,
    /** Reports what a connected source sees. */
    share: (id: string, data: object) => send({ type: 'source', id, state: 'connected', data }),
    /** The frames of one type that the gateway has sent. */
    received: (type: 'call' | 'cancel' | 'release'): any[] =>
      messages.map((text) => JSON.parse(text)).filter((frame) => frame.type === type),
    async close() {
      socket.close();
      await closed;
    },
  };
}

export type TestDevice = Awaited<ReturnType<typeof connectDevice>>;

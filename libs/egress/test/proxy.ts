import { createServer } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { connect, isIP } from 'node:net';
import { listen } from './listeners.js';

interface ProxyOptions {
  tls?: { key: string; cert: string };
  authorization?: string;
  /** As a proxy with a list of names does, it forbids everything else, and so every bare address. */
  allowedNames?: string[];
  /** What its own lookups find. */
  names?: Record<string, string>;
  /** Its answer to what it forbids, from the status on. */
  forbids?: string;
  /** An address that it waits for in vain. */
  silent?: string;
}

/** A CONNECT proxy that reaches only 127.0.0.0/8. `asked` lists what it was asked to connect to. */
export async function startProxy(options: ProxyOptions = {}) {
  const { tls, authorization, allowedNames, names = {}, forbids = '403 No', silent } = options;
  const asked: string[] = [];
  const server = tls ? createHttpsServer(tls) : createServer();
  server.on('connect', ({ url, headers }, client) => {
    asked.push(url!);
    const refuse = (status: number) => void client.end(`HTTP/1.1 ${status} No\r\ncontent-length: 0\r\n\r\n`);
    const [, host = '', port] = /^(.*):(\d+)$/.exec(url!) ?? [];
    if (headers['proxy-authorization'] !== authorization) return refuse(407);
    if (allowedNames && !allowedNames.includes(host)) return void client.end(`HTTP/1.1 ${forbids}\r\n\r\n`);
    if (host === silent) return void client.resume().on('end', () => client.end());
    const address = isIP(host) ? host : names[host];
    if (!address?.startsWith('127.')) return refuse(502);
    const upstream = connect(Number(port), address, () => {
      client.write('HTTP/1.1 200 Connection established\r\n\r\n');
      client.pipe(upstream).pipe(client);
    });
    upstream.on('error', () => refuse(502));
    client.on('error', () => {}).on('close', () => upstream.destroy());
  });
  return { ...(await listen(server)), asked };
}

import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface Site {
  url: string;
  /** The paths asked for so far. */
  visits: string[];
  stop(): void;
}

/** Serves HTML by path. Any other path is a page with that path as its title. */
export async function startSite(
  pages: Record<string, string | ((response: ServerResponse) => void)> = {},
): Promise<Site> {
  const visits: string[] = [];
  const server = createServer((request, response) => {
    const [path = ''] = request.url!.split('?');
    visits.push(path);
    const page = pages[path] ?? `<title>${path.slice(1)}</title><h1>This is ${path.slice(1)}</h1>`;
    if (typeof page === 'function') page(response);
    else response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(page);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    visits,
    stop: () => server.close().closeAllConnections(),
  };
}

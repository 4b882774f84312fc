import { once } from 'node:events';
import { type IncomingMessage, request as httpRequest } from 'node:http';
import { text } from 'node:stream/consumers';
import type { Request } from './requests.js';

export const HANG_MS = 30_000;

/** Sends it as it is, which `fetch` would not, and says what is wrong with the answer. */
export async function exchange(url: string, { method, path, headers, body }: Request) {
  const bytes = body === undefined ? undefined : Buffer.from(body);
  const request = httpRequest(url, {
    method,
    path,
    headers: { ...headers, ...(bytes && { 'content-length': bytes.length }) },
    signal: AbortSignal.timeout(HANG_MS),
  });
  request.on('error', () => {});
  request.on('upgrade', (response, socket) => {
    socket.destroy();
    request.emit('response', response);
  });
  try {
    const [response] = (await once(request.end(bytes), 'response')) as [IncomingMessage];
    const status = response.statusCode!;
    const answer = status === 101 ? '' : await text(response);
    const isProblem = response.headers['content-type']?.startsWith('application/problem+json');
    const isForeign = path.startsWith('/v1/proxy/') && response.headers['content-type']?.startsWith('application/json');
    const isRefusal = () =>
      isForeign ? JSON.parse(answer).error.message : isProblem && JSON.parse(answer).status === status;
    const isFine = status < 400 || (status < 500 && isRefusal());
    return { status, answer, fault: isFine ? undefined : `answered ${status} ${answer.slice(0, 200)}` };
  } catch (error) {
    return { status: 0, answer: '', fault: `got no answer: ${String(error)}` };
  }
}

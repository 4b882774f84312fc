import { once } from 'node:events';
import { realpath } from 'node:fs/promises';
import { connect, type Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { EXIT, Refusal } from '../refusal.js';
import { withControlAddress } from './address.js';
import type { ControlAnswer, ControlRequest } from './requests.js';

const ANSWER_MS = 60_000;

/** Sends one line of JSON to the agent that runs in this state folder, and reads its answer. */
export async function askAgent(folder: string, request: ControlRequest): Promise<ControlAnswer> {
  const socket = await reachAgent(folder);
  if (!socket) {
    throw new Refusal(
      `no desktop agent is running for ${folder}; start one, or give its --state-dir`,
      EXIT.unavailable,
    );
  }
  socket.setTimeout(ANSWER_MS, () => socket.destroy()).write(`${JSON.stringify(request)}\n`);
  const answer = await text(socket)
    .then((json) => JSON.parse(json) as ControlAnswer | { refusal: string })
    .catch(() => undefined);
  if (!answer) throw new Refusal('the desktop agent did not answer', EXIT.unavailable);
  if ('refusal' in answer) throw new Refusal(answer.refusal);
  return answer;
}

/** Undefined if nothing listens. */
export async function reachAgent(folder: string): Promise<Socket | undefined> {
  try {
    return await withControlAddress(await realpath(folder), async (address) => {
      const socket = connect(address);
      await once(socket, 'connect');
      return socket.on('error', () => {});
    });
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ECONNREFUSED' || code === 'ENOTSOCK') return undefined;
    throw new Refusal(`the desktop agent of ${folder} cannot be reached: ${message}`, EXIT.unavailable);
  }
}

import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { checkPort } from '../../libs/platform/src/local/ports.js';

/** Below the range from which any system picks a port for `listen(0)` or for an outgoing connection. */
const [FIRST, END] = [20_000, 32_000];
const TRIES = 100;

/**
 * A port that no other test is given while this process lives, even when nothing listens on it. So a server can be
 * stopped and started again on it, and a connection to it is refused meanwhile. The claim is a UDP socket with the same
 * number, which other test processes see and which leaves the TCP port free.
 */
export async function freePort(): Promise<number> {
  for (let tries = 1; ; tries++) {
    const port = randomInt(FIRST, END);
    const claim = createSocket('udp4').unref();
    try {
      await once(claim.bind(port, '127.0.0.1'), 'listening');
      await checkPort('127.0.0.1', port);
      return port;
    } catch (error) {
      claim.close();
      if (tries === TRIES) throw error;
    }
  }
}

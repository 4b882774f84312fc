import { IncomingMessage } from 'node:http';

/**
 * Once a server listens for upgrades, Node takes every request with an Upgrade header away from it, such as the
 * `h2c` that Java's client offers on each request. This lets only WebSocket handshakes go that way.
 */
export class UpgradeMessage extends IncomingMessage {
  // Only declared: the base constructor sets it before fields would be made.
  declare private asksToUpgrade: boolean | null;

  get upgrade(): boolean {
    if (!this.asksToUpgrade) return false;
    return this.method === 'CONNECT' || (this.method === 'GET' && this.headers.upgrade?.toLowerCase() === 'websocket');
  }

  set upgrade(asks: boolean | null) {
    this.asksToUpgrade = asks;
  }
}

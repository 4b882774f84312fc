import { type Connection, type ConnectionKind, invalidField } from '#contracts';
import type { KindServices } from '../kind.js';

/** The connection that a config names. Throws a Problem, for a kind's `check`, unless it is of one of these kinds. */
export async function connectionOf(
  { connection: name }: { connection: string },
  services: Pick<KindServices, 'connection'>,
  kinds: readonly ConnectionKind[],
  path = 'config.connection',
): Promise<Connection> {
  const connection = await services.connection(name);
  if (connection && kinds.includes(connection.kind)) return connection;
  const fault = connection
    ? `must name a connection of the kind ${kinds.join(' or ')}, and ${JSON.stringify(name)} is ${connection.kind}`
    : `names no connection: make ${JSON.stringify(name)} first, with POST /v1/connections`;
  throw invalidField(path, `${path} ${fault}`);
}

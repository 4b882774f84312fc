import type { Connection } from '#contracts';
import type { Egress } from '#egress';
import { withOfferedSchemas } from '../schema/offered-schema.js';

const MAX_NAME_LENGTH = 80;

/** What runs would meet. Tools are given by name, quoted, and with no secret of the connection in them. */
export interface McpFindings {
  /** The revision and the transport, in words. */
  dialect: string;
  usable: number;
  /** Each with its reason. */
  leftOut: string[];
  /** The model knows some of their arguments by other names. */
  renamed: string[];
  /** The model gets their schemas with less detail. */
  shortened: string[];
}

/** Greets a server and reads its list as a run does, in a session of its own. Throws a ToolError where a run would fail. */
export async function inspectMcpServer(connection: Connection, egress: Egress): Promise<McpFindings> {
  const session = await (await import('./session.js')).McpSession.open(connection, egress);
  try {
    const { tools, leftOut } = await session.list();
    const quoted = (name: string): string => JSON.stringify(session.mask.failure(name).slice(0, MAX_NAME_LENGTH));
    const offered = (await withOfferedSchemas(tools)).map(([{ name }, schema]) => ({ name, ...schema }));
    return {
      dialect: session.dialect,
      usable: tools.length,
      leftOut: leftOut.map(({ name, reason }) => `${name === undefined ? 'an entry' : quoted(name)} (${reason})`),
      renamed: offered.filter(({ renamed }) => renamed.length > 0).map(({ name }) => quoted(name)),
      shortened: offered.filter(({ isShortened }) => isShortened).map(({ name }) => quoted(name)),
    };
  } finally {
    await session.close();
  }
}

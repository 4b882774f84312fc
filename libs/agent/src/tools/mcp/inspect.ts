import type { Connection } from '#contracts';
import type { Egress } from '#egress';
import { withOfferedSchemas } from '../schema/offered-schema.js';

const MAX_NAME_LENGTH = 80;

/** The result of testing a connection. Tool names are quoted, with the connection's secrets masked. */
export interface McpFindings {
  /** The revision and the transport, in words. */
  dialect: string;
  usable: number;
  /** Each with its reason. */
  leftOut: string[];
  /** Tools with arguments that were renamed for the model. */
  renamed: string[];
  /** Tools whose schemas were shortened for the model. */
  shortened: string[];
}

/** Connects and lists the tools in a new session. Throws a ToolError wherever a run would fail. */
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

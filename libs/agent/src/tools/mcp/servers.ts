import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { type Connection, Json } from '#contracts';
import type { Egress } from '#egress';
import { truncateMiddle } from '../../prompt.js';
import { InputSchemas } from '../schema/input-schemas.js';
import { withOfferedSchemas } from '../schema/offered-schema.js';
import type { Tool, ToolInvocation, ToolOutput } from '../tool.js';
import { listsMcpTool, mcpToolName } from './names.js';
import { callTimeouts, OPEN_TIMEOUT_MS, type RemoteTool, McpServerError } from './remote-tool.js';
import { readMcpOutput } from './result.js';
import { McpSessionPool, type SessionLimits, type SessionRequest } from './session-pool.js';

/** Leaves time to open the session twice, so that the call's own timeouts fire before the loop's. */
const GRACE_MS = 2 * OPEN_TIMEOUT_MS + 1000;
const MAX_DESCRIPTION_LENGTH = 4096;

/** The tools of tenants' MCP servers. */
export class McpServers {
  readonly #sessions: McpSessionPool;
  readonly #listing = new Map<string, Promise<RemoteTool[]>>();
  readonly #lists = new LRUCache<string, RemoteTool[]>({
    max: 1000,
    maxSize: 16 * 1024 * 1024,
    sizeCalculation: (tools): number =>
      tools.reduce((sum, tool) => sum + tool.name.length + tool.description.length + tool.inputSchema.length, 1),
  });

  constructor(egressOf: (tenantId: string) => Egress, limits?: Partial<SessionLimits>) {
    this.#sessions = new McpSessionPool(egressOf, limits);
  }

  /**
   * The server's tools that match the patterns. A server may keep state in a session, so only calls of the same
   * `conversation` share one. Throws a ToolError if the tools cannot be listed.
   */
  async loadTools(
    tenantId: string,
    connection: Connection,
    patterns: readonly string[],
    conversation: string,
  ): Promise<Tool[]> {
    // A changed address or key is another server, and no two tenants share a session.
    const key = hash('sha256', JSON.stringify([tenantId, connection]));
    const request = { key, tenantId, connection, onListChanged: (): void => void this.#lists.delete(key) };
    const remote = this.#lists.get(key) ?? (await this.#list(request));
    const forCalls = { ...request, key: `${key} ${hash('sha256', conversation)}` };
    const schemas = await InputSchemas.load();
    const listed = remote.filter(({ name }) => listsMcpTool(patterns, connection.name, name));
    return (await withOfferedSchemas(listed)).map(([tool, offered]) => {
      const schema = Json.trusted(tool.inputSchema);
      return {
        name: mcpToolName(connection.name, tool.name),
        ownName: tool.name,
        description: truncateMiddle(tool.description, MAX_DESCRIPTION_LENGTH).toWellFormed(),
        ...offered,
        category: 'system',
        readOnly: tool.readOnly,
        timeoutMs: callTimeouts(connection).timeoutMs + GRACE_MS,
        // Skip the check if the schema is invalid: the tenant cannot fix it, and the server checks arguments too.
        check: async (input, share) =>
          (await schemas.schemaErrorFairly(schema)) ? undefined : schemas.checkFairly(schema, input, share),
        run: (input, invocation) => this.#call(forCalls, tool, input, invocation),
      };
    });
  }

  close(): Promise<void> {
    return this.#sessions.close();
  }

  async #call(request: SessionRequest, tool: RemoteTool, input: Json, invocation: ToolInvocation): Promise<ToolOutput> {
    try {
      return await this.#sessions.use(request, async (session) =>
        readMcpOutput(await session.call(tool, input, invocation.signal), session.mask, invocation.progress),
      );
    } catch (error) {
      // The tool may have been removed or changed without a notification.
      if (error instanceof McpServerError && error.answer.code !== undefined) request.onListChanged();
      throw error;
    }
  }

  /** The list is the same for all conversations, so it is read in a session of its own, in which no tool is called. */
  #list(request: SessionRequest): Promise<RemoteTool[]> {
    const { key } = request;
    let listing = this.#listing.get(key);
    if (!listing) {
      listing = this.#sessions
        .use(request, async (session) => {
          const { tools, keepMs } = await session.list({ watch: true });
          if (keepMs > 0) this.#lists.set(key, tools, { ttl: keepMs });
          return tools;
        })
        .finally(() => this.#listing.delete(key));
      this.#listing.set(key, listing);
    }
    return listing;
  }
}

const MAX_NAME_LENGTH = 80;

/** The result of testing a connection. Tool names are quoted, with the connection's secrets masked. */
export interface McpInspection {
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
export async function inspectMcpServer(connection: Connection, egress: Egress): Promise<McpInspection> {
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

import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { type Connection, Json } from '#contracts';
import type { Egress } from '#egress';
import { cutText } from '../../prompt.js';
import { InputSchemas } from '../schema/input-schemas.js';
import { offeredSchema } from '../schema/offered-schema.js';
import type { Tool } from '../tool.js';
import { listsMcpTool, mcpToolName } from './names.js';
import type { RemoteTool } from './remote-tool.js';
import { McpSessions, type SessionLimits, type SessionRequest } from './sessions.js';

const LIST_KEPT_MS = 30_000;
const MAX_DESCRIPTION_LENGTH = 4096;

/** The tools of tenants' MCP servers. */
export class McpServers {
  readonly #sessions: McpSessions;
  readonly #listing = new Map<string, Promise<RemoteTool[]>>();
  readonly #lists = new LRUCache<string, RemoteTool[]>({
    max: 1000,
    ttl: LIST_KEPT_MS,
    maxSize: 16 * 1024 * 1024,
    sizeCalculation: (tools): number =>
      tools.reduce((sum, tool) => sum + tool.name.length + tool.description.length + tool.inputSchema.length, 1),
  });

  constructor(egressOf: (tenantId: string) => Egress, limits?: Partial<SessionLimits>) {
    this.#sessions = new McpSessions(egressOf, limits);
  }

  /**
   * Those that the patterns list. A server may keep state in a session, so only calls of the same `conversation` share
   * one. Throws a ToolError if the server does not give its list.
   */
  async toolsOf(
    tenantId: string,
    connection: Connection,
    patterns: readonly string[],
    conversation: string,
  ): Promise<Tool[]> {
    // A changed address or key is another server, and no two tenants share a session.
    const key = hash('sha256', JSON.stringify([tenantId, connection]));
    const remote = this.#lists.get(key) ?? (await this.#list({ key, tenantId, connection }));
    const forCalls = { key: `${key} ${hash('sha256', conversation)}`, tenantId, connection };
    const schemas = await InputSchemas.load();
    return remote
      .filter(({ name }) => listsMcpTool(patterns, connection.name, name))
      .map(({ name, description, inputSchema, readOnly }) => {
        const schema = Json.trusted(inputSchema);
        return {
          name: mcpToolName(connection.name, name),
          ownName: name,
          description: cutText(description, MAX_DESCRIPTION_LENGTH),
          ...offeredSchema(schema),
          category: 'system',
          readOnly,
          // The tenant cannot mend the server's schema, and the server checks its arguments too.
          check: (input) => (schemas.faultOf(schema) ? undefined : schemas.check(schema, input)),
          run: (input, { signal }) => this.#sessions.use(forCalls, (session) => session.call(name, input, signal)),
        };
      });
  }

  close(): Promise<void> {
    return this.#sessions.close();
  }

  /** The list is the same for all conversations, so it is read in a session of its own, in which no tool is called. */
  #list(request: SessionRequest): Promise<RemoteTool[]> {
    const { key } = request;
    let listing = this.#listing.get(key);
    if (!listing) {
      listing = this.#sessions
        .use(request, async (session) => {
          const tools = await session.list();
          this.#lists.set(key, tools);
          return tools;
        })
        .finally(() => this.#listing.delete(key));
      this.#listing.set(key, listing);
    }
    return listing;
  }
}

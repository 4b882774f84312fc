import { Injectable } from '@nestjs/common';
import { bindTool, httpTool, InputSchemas, isListed, SERVER_TOOLS, type Tool, type ToolContext } from '#agent';
import { SessionsStore } from '../../events/index.js';
import { EgressStore } from '../../tenancy/index.js';
import type { AgentSpec } from '../agents/agents.dto.js';
import { McpServersStore } from '../tools/mcp-servers.store.js';
import { ToolsStore } from '../tools/tools.store.js';
import { neededTools } from './needed-tools.js';

/** `userKey` says who the user is, whatever hooks made of `userId`. */
type ToolRun = ToolContext['run'] & { userKey?: string };

/** Gathers the tools that an agent lists, ready for one run. */
@Injectable()
export class RunToolsService {
  constructor(
    private readonly tools: ToolsStore,
    private readonly servers: McpServersStore,
    private readonly egress: EgressStore,
    private readonly sessions: SessionsStore,
  ) {}

  async of(
    tenantId: string,
    agent: AgentSpec,
    run: ToolRun,
    signal?: AbortSignal,
    memory?: ToolContext['memory'],
  ): Promise<Tool[]> {
    // The model chooses the addresses of the server's own tools, and the tenant those of its HTTP tools.
    const context: ToolContext = { egress: this.egress.untrusted, run, memory };
    const own = { egress: this.egress.of(tenantId), run };
    const usable = SERVER_TOOLS.filter(({ needs }) => agent.memory || !needs.includes('memory'));
    // The loop offers the plan's own tools whenever there is a plan.
    const tools = usable
      .filter(({ name, category }) => category === 'plan' || isListed(name, agent.tools))
      .map((tool) => bindTool(tool, context));
    const others = agent.tools.filter((pattern) => !tools.some(({ name }) => name === pattern));
    for (const spec of await this.tools.listedBy(tenantId, others)) {
      // A later version of Hookline may bring a tool whose name a tenant had taken.
      if (!tools.some(({ name }) => name === spec.name)) tools.push(httpTool(spec, await InputSchemas.load(), own));
    }
    tools.push(...(await this.remote(tenantId, others, run, signal)));
    return tools;
  }

  private async remote(tenantId: string, patterns: string[], run: ToolRun, signal?: AbortSignal): Promise<Tool[]> {
    const connections = await this.servers.involvedBy(tenantId, patterns);
    if (connections.length === 0) return [];
    const conversation = await this.conversationOf(tenantId, run);
    const lists = connections.map((connection) =>
      neededTools(connection.name, () => this.servers.toolsOf(tenantId, connection, patterns, conversation), signal),
    );
    return (await Promise.all(lists)).flat();
  }

  /** What a server keeps for one user of a group is not another's, and does not outlast a reset or an erasure. */
  private async conversationOf(tenantId: string, { sessionKey, userKey }: ToolRun): Promise<string> {
    const session = await this.sessions.lookUp(tenantId, sessionKey);
    return JSON.stringify([sessionKey, session?.id, String(session?.historyAfter), userKey]);
  }
}

import { Injectable } from '@nestjs/common';
import { bindTool, httpTool, InputSchemas, isListed, SERVER_TOOLS, type Tool, type ToolContext } from '#agent';
import { Egress } from '#egress';
import type { AgentSpec } from '../../agents/agents.dto.js';
import { ToolsStore } from '../../tools/tools.store.js';

/** Gathers the tools that an agent lists, ready for one run. */
@Injectable()
export class RunToolsService {
  constructor(
    private readonly tools: ToolsStore,
    private readonly egress: Egress,
  ) {}

  async of(tenantId: string, agent: AgentSpec, run: ToolContext['run']): Promise<Tool[]> {
    const context: ToolContext = { egress: this.egress, run };
    // The loop offers the plan's own tools whenever there is a plan.
    const tools = SERVER_TOOLS.filter(({ name, category }) => category === 'plan' || isListed(name, agent.tools)).map(
      (tool) => bindTool(tool, context),
    );
    const others = agent.tools.filter((pattern) => !tools.some(({ name }) => name === pattern));
    for (const spec of await this.tools.listedBy(tenantId, others))
      tools.push(httpTool(spec, await InputSchemas.load(), context));
    return tools;
  }
}

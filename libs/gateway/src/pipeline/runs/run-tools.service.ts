import { Injectable } from '@nestjs/common';
import { bindTool, isListed, SERVER_TOOLS, type Tool, type ToolContext } from '#agent';
import { Egress } from '#egress';
import type { AgentSpec } from '../../agents/agents.dto.js';

/** Gathers the tools that an agent lists, ready for one run. */
@Injectable()
export class RunToolsService {
  constructor(private readonly egress: Egress) {}

  async of(_tenantId: string, agent: AgentSpec, run: ToolContext['run']): Promise<Tool[]> {
    const context: ToolContext = { egress: this.egress, run };
    // The loop offers the plan's own tools whenever there is a plan.
    return SERVER_TOOLS.filter(({ name, category }) => category === 'plan' || isListed(name, agent.tools)).map((tool) =>
      bindTool(tool, context),
    );
  }
}

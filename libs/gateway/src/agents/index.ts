// Agents, with their runs, tools and memories.

export * from './agents.module.js';
export { checkAgent } from './agents/agent-spec.js';
export { AGENT_DEFAULTS, type AgentSpec, CreateAgentDto } from './agents/agents.dto.js';
export { AgentsStore, MAX_AGENTS, type StoredAgent } from './agents/agents.store.js';
export { RunMemoryService } from './memories/run-memory.service.js';
export { HookRunsService } from './runs/hook-runs.service.js';
export { RunEraserStore } from './runs/run-eraser.store.js';
export { decryptProgress, type RunOutcome, toChainDecision } from './runs/run-record.js';
export { RunStarterService } from './runs/run-starter.service.js';
export { RunsStore } from './runs/runs.store.js';
export { ToolCatalogService } from './tools/tool-catalog.service.js';
export * from './tools/tool-spec.js';
export { CreateToolDto, TOOL_DEFAULTS } from './tools/tools.dto.js';
export { type StoredTool, ToolsStore } from './tools/tools.store.js';
export { quoteSenderName } from './worker/run-history.service.js';

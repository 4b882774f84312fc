import type { Connection } from '#contracts';
import type { PrefixedTool } from '#hooks';

/** The names that a tenant's tool events may have. */
export interface KnownTools {
  /** Those of MCP servers. */
  prefixed: PrefixedTool[];
  plain: string[];
}

/** What a tenant has, or will have once a manifest is applied. */
export interface ToolSources {
  connections: Connection[];
  agents: { tools: string[] }[];
  ownTools: string[];
}

/** Says which tools a tenant has, so that a filter can be checked against their names. The agents room implements it. */
export abstract class ToolDirectory {
  /** Returns a function that looks them up when it is first called, and only once. */
  abstract finder(tenantId: string): () => Promise<KnownTools>;
  abstract from(tenantId: string, sources: ToolSources): Promise<KnownTools>;
}

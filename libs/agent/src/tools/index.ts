import { planUpdate } from './plan-update.js';
import type { ToolDefinition } from './tool.js';

/** The tools that Hookline itself provides. */
export const SERVER_TOOLS: readonly ToolDefinition[] = [planUpdate];

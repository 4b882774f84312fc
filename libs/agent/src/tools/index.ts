import { memorySave } from './memory-tools.js';
import { memorySearch } from './memory-tools.js';
import { planUpdate } from './plan-update.js';
import type { ToolDefinition } from './tool.js';
import { webFetch } from './web-fetch.js';

/** The tools that Hookline itself provides. */
export const SERVER_TOOLS: readonly ToolDefinition[] = [memorySave, memorySearch, planUpdate, webFetch];

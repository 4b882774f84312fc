import { browserTools } from './browser/index.js';
import { fileTools } from './file/index.js';
import type { ToolGroup } from './tool.js';

export const TOOL_GROUPS: readonly ToolGroup[] = [fileTools, browserTools];

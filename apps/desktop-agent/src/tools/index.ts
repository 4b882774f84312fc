import type { ToolGroup } from './tool.js';

export const TOOL_GROUPS: readonly ToolGroup[] = [];

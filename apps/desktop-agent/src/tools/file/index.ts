import type { ToolGroup } from '../tool.js';
import { listTool } from './list.js';
import { deleteTool, moveTool } from './move.js';
import { readTool } from './read.js';
import { searchTool } from './search.js';
import { editTool, writeTool } from './write.js';

export const fileTools: ToolGroup = {
  name: 'file',
  tools: [readTool, writeTool, editTool, listTool, searchTool, moveTool, deleteTool],
  isAllowed: ({ permissions }) => permissions.folders.length > 0,
};

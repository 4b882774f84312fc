import type { ToolGroup } from '../tool.js';
import { openTool } from './open.js';
import { projectTool } from './project.js';

export const editorTools: ToolGroup = {
  name: 'editor',
  tools: [openTool, projectTool],
  isAllowed: ({ permissions }) => permissions.editor,
};

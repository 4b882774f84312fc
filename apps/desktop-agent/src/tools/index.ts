import { browserTools } from './browser/index.js';
import { desktopTools } from './desktop/index.js';
import { editorTools } from './editor/index.js';
import { fileTools } from './file/index.js';
import { shellTools } from './shell/index.js';
import type { ToolGroup } from './tool.js';
import { visionTools } from './vision.js';

export const TOOL_GROUPS: readonly ToolGroup[] = [
  fileTools,
  browserTools,
  desktopTools,
  visionTools,
  shellTools,
  editorTools,
];

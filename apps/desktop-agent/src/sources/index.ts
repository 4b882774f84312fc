import { appSource } from './app.js';
import { browserSource } from './browser/index.js';
import { desktopSource } from './desktop.js';
import { fileSource } from './file/index.js';
import type { SourceKind } from './source.js';

export const SOURCE_KINDS: readonly SourceKind[] = [browserSource, desktopSource, appSource, fileSource];

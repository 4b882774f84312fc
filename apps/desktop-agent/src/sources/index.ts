import { browserSource } from './browser/index.js';
import type { SourceKind } from './source.js';

export const SOURCE_KINDS: readonly SourceKind[] = [browserSource];

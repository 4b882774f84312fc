import { Integer, Text } from '#contracts';
import { MAX_MEMORY_QUERY_LENGTH } from '../memory/entry.js';
import { describeEntry } from '../memory/wording.js';
import { defineTool } from './tool.js';
import { ToolError } from './tool-error.js';

const DEFAULT_LIMIT = 5;

class MemorySearch {
  @Text({ description: 'What to look for.', min: 1, max: MAX_MEMORY_QUERY_LENGTH, trim: true, anyCharacter: true })
  query!: string;

  @Integer({ description: 'How many entries to return.', min: 1, max: 10, optional: true, default: DEFAULT_LIMIT })
  limit?: number;
}

export const memorySearch = defineTool({
  name: 'memory_search',
  description: 'Searches what is remembered of this user: profile, long-term memories and earlier tasks.',
  input: MemorySearch,
  category: 'system',
  readOnly: true,
  needs: ['memory'],
  async run({ query, limit = DEFAULT_LIMIT }, { memory, signal }) {
    if (!memory) throw new ToolError('refused', 'this conversation has no known user, so nothing is remembered');
    const entries = await memory.search(query, { limit, signal });
    return entries.map(describeEntry).join('\n\n') || 'Nothing that is remembered matches.';
  },
});

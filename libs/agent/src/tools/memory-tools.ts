import { Integer, Problem, Text } from '#contracts';
import { MAX_MEMORY_KEY_LENGTH, MAX_MEMORY_QUERY_LENGTH, MEMORY_LIMITS } from '../memory/entry.js';
import { describeEntry } from '../memory/format.js';
import { defineTool } from './tool.js';
import { ToolError } from './tool-error.js';

const DEFAULT_LIMIT = 5;

class MemorySearch {
  @Text({ description: 'What to look for.', min: 1, max: MAX_MEMORY_QUERY_LENGTH, trim: true, anyCharacter: true })
  query!: string;

  @Integer({ description: 'How many entries to return.', min: 1, max: 10, default: DEFAULT_LIMIT })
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

class MemorySave {
  @Text({
    description: 'What to remember, written so that it makes sense on its own later.',
    min: 1,
    max: MEMORY_LIMITS.memory.characters,
    trim: true,
    anyCharacter: true,
  })
  text!: string;

  @Text({
    description: `Only for a standing fact of at most ${MEMORY_LIMITS.profile.characters} characters, such as "name" or "language". It goes in the profile, which is always shown, and replaces the fact with the same key.`,
    max: MAX_MEMORY_KEY_LENGTH,
    trim: true,
    optional: true,
  })
  key?: string;
}

export const memorySave = defineTool({
  name: 'memory_save',
  description: 'Remembers something about this user for later conversations.',
  input: MemorySave,
  category: 'system',
  readOnly: false,
  needs: ['memory'],
  async run({ text, key }, { memory, id }) {
    if (!memory) throw new ToolError('refused', 'this conversation has no known user, so nothing can be saved');
    try {
      // Models often fill an optional field with nothing.
      await memory.save(key ? { kind: 'profile', key, text } : { kind: 'memory', key: null, text }, id);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      throw new ToolError(error.code === 'invalid_request' ? 'invalid_input' : 'refused', error.message);
    }
    return key ? 'Saved in the profile.' : 'Saved.';
  },
});

import { Problem, Text } from '#contracts';
import { MAX_MEMORY_KEY_LENGTH, MEMORY_LIMITS } from '../memory/entry.js';
import { defineTool } from './tool.js';
import { ToolError } from './tool-error.js';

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

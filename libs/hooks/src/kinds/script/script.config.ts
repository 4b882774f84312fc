import { Text } from '#contracts';
import { SCRIPT_LIMITS } from '../../sandbox/protocol.js';

export class ScriptConfig {
  @Text({
    description: 'A JavaScript module whose default export takes the event and returns an answer.',
    min: 1,
    max: SCRIPT_LIMITS.sourceLength,
    example: "export default ({ data }) => ({ block: (data.tool?.name ?? data.toolName) === 'shell' });",
  })
  source!: string;
}

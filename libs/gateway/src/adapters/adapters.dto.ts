import { Exact, Flag, item, type Json, List, Nested, OneOf, Text } from '#contracts';
import { MAX_EVENT_NAME } from './adapter.js';

/** For the documentation only: other fields pass through. */
export class AgentHookEventDto {
  @Text({ description: "The program's own name for the event.", max: MAX_EVENT_NAME, example: 'PreToolUse' })
  hook_event_name!: string;

  @Text({ description: "With the program's name before it, the session key.", optional: true })
  session_id?: string;

  @Text({ description: 'The folder that relative paths start from.', optional: true })
  cwd?: string;

  @Text({ description: 'On events about a tool.', optional: true, example: 'Bash' })
  tool_name?: string;

  @Exact({ description: "The tool's own input.", optional: true, example: { command: 'ls' } })
  tool_input?: Json;
}

export class ClaudeCodeAnswerDto {
  @OneOf({ description: 'Stops a prompt, a stop or a change of settings.', values: ['block'], optional: true })
  decision?: 'block';

  @Text({ description: 'Why it was blocked.', optional: true })
  reason?: string;

  @Text({ description: 'Shown to the user.', optional: true })
  systemMessage?: string;

  @Flag({ description: 'False ends the turn, where an output cannot be replaced.', optional: true })
  continue?: boolean;

  @Text({ description: 'Why the turn was ended.', optional: true })
  stopReason?: string;

  @Exact({ description: 'The permission decision, rewrites and context.', kind: 'object', optional: true })
  hookSpecificOutput?: Json;
}

export class CommandHookAnswerDto {
  @OneOf({ description: '`block` for Codex, and `deny` for Gemini CLI.', values: ['block', 'deny'], optional: true })
  decision?: 'block' | 'deny';

  @Text({ description: "Why it was blocked. The model reads this in place of a tool's output.", optional: true })
  reason?: string;

  @Text({ description: 'Shown to the user.', optional: true })
  systemMessage?: string;

  @Exact({ description: 'The permission decision, rewrites and context.', kind: 'object', optional: true })
  hookSpecificOutput?: Json;
}

export class CopilotAnswerDto {
  @OneOf({ description: "Stops a prompt, a tool's output or a stop.", values: ['block'], optional: true })
  decision?: 'block';

  @Text({ description: 'Why it was blocked.', optional: true })
  reason?: string;

  @OneOf({ description: 'On a tool call. `allow` if a person approved it.', values: ['allow', 'deny'], optional: true })
  permissionDecision?: 'allow' | 'deny';

  @Text({ description: 'Why the call was denied, or who approved it.', optional: true })
  permissionDecisionReason?: string;

  @Exact({ description: "The tool's input, if a hook changed it.", optional: true })
  modifiedArgs?: Json;

  @Exact({ description: "The tool's output, if a hook changed it.", kind: 'object', optional: true })
  modifiedResult?: Json;

  @Text({ description: 'The prompt, if a hook changed it.', optional: true })
  modifiedPrompt?: string;

  @Text({ description: 'Text for the model.', optional: true })
  additionalContext?: string;

  @Text({ description: "Shown to the user by Hookline's command hook.", optional: true })
  systemMessage?: string;
}

export class AdapterHooksDto {
  @Flag({ description: "False when the tenant's hooks are switched off." })
  enabled!: boolean;

  @List({ description: 'The types of prompts, answers and tool calls that a blocking hook is on.', of: item.text() })
  blocking!: string[];
}

export class OpenCodeAnswerDto {
  @Text({ description: 'Why it must not go ahead.', optional: true })
  blocked?: string;

  @Exact({ description: "The tool's input, if a hook changed it.", kind: 'object', optional: true })
  toolInput?: Json;

  @Exact({ description: "The tool's output, if a hook changed it.", optional: true })
  toolOutput?: Json;

  @Text({ description: "The message's text, if a hook changed it.", optional: true })
  content?: string;

  @Exact({ description: 'The texts attached to a prompt, if a hook changed them.', optional: true })
  attachments?: Json;

  @Text({ description: 'Text for the model.', optional: true })
  context?: string;

  @Nested({ description: 'With `Hookline-Report-Hooks`.', shape: () => AdapterHooksDto, optional: true })
  hooks?: AdapterHooksDto;
}

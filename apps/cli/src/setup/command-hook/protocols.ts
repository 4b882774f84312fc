export type HookProgram = 'codex' | 'gemini' | 'copilot';

/** What an event is about. Those about a `session` or an `answer` have nothing left to stop. */
export type Subject = 'session' | 'prompt' | 'call' | 'permission' | 'output' | 'error' | 'answer';

/** The events that `hookline setup` adds the hook to. */
export const HOOK_EVENTS: Record<HookProgram, Record<string, Subject>> = {
  codex: {
    SessionStart: 'session',
    UserPromptSubmit: 'prompt',
    PreToolUse: 'call',
    PermissionRequest: 'permission',
    PostToolUse: 'output',
    Stop: 'answer',
    SessionEnd: 'session',
  },
  gemini: {
    SessionStart: 'session',
    BeforeAgent: 'prompt',
    BeforeTool: 'call',
    AfterTool: 'output',
    AfterAgent: 'answer',
    SessionEnd: 'session',
  },
  copilot: {
    sessionStart: 'session',
    userPromptSubmitted: 'prompt',
    preToolUse: 'call',
    postToolUse: 'output',
    postToolUseFailure: 'error',
    agentStop: 'answer',
    sessionEnd: 'session',
  },
};

/** How long the program waits for the hook, in seconds. A verdict may take as long as the longest approval. */
export function hookTimeout(subject: Subject | undefined): number {
  return subject === 'session' ? 15 : 600;
}

/** The answer that stops this event, or undefined if it cannot be stopped. */
export function denialOf(program: HookProgram, event: string, reason: string): object | undefined {
  const subject = HOOK_EVENTS[program][event];
  if (subject === 'permission') {
    return { hookSpecificOutput: { hookEventName: event, decision: { behavior: 'deny', message: reason } } };
  }
  if (subject !== 'prompt' && subject !== 'call' && subject !== 'output') return undefined;
  if (program === 'gemini') return { decision: 'deny', reason };
  if (subject !== 'call') return { decision: 'block', reason };
  const denial = { permissionDecision: 'deny', permissionDecisionReason: reason };
  return program === 'codex' ? { hookSpecificOutput: { hookEventName: event, ...denial } } : denial;
}

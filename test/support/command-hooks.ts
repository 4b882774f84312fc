import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { developerMachine } from './coding-agent-stand-in.js';
import { startHookline } from './processes.js';

const [CWD, SESSION] = ['/home/app', '01a2e1af-61b7-70e2-b504-d038bb96a05e'];
const CODEX = { session_id: SESSION, transcript_path: null, cwd: CWD, model: 'gpt-5.5', permission_mode: 'default' };
const GEMINI = { session_id: SESSION, transcript_path: '', cwd: CWD, timestamp: '2027-01-04T17:10:48.118Z' };
const COPILOT = { sessionId: SESSION, timestamp: 1799082704187, cwd: CWD };

const codex = (name: string, fields: object) => [name, { ...CODEX, hook_event_name: name, ...fields }] as const;
const gemini = (name: string, fields: object) => [name, { ...GEMINI, hook_event_name: name, ...fields }] as const;
const copilot = (name: string, fields: object) => [name, { ...COPILOT, ...fields }] as const;

export type Report = readonly [event: string, input: object];

/**
 * What Codex 0.177, Gemini CLI 0.72 and Copilot CLI 1.0.102 were seen to send, and how each reads an answer. `deniedBy`
 * gives the reason only if the program would stop the tool.
 */
export const HOOK_PROGRAMS = {
  codex: {
    settings: '.codex/hooks.json',
    script: '.codex/hookline.mjs',
    start: codex('SessionStart', { source: 'startup' }),
    prompt: (prompt: string) => codex('UserPromptSubmit', { prompt }),
    call: (tool_name: string, tool_input: unknown) => codex('PreToolUse', { tool_name, tool_input, tool_use_id: 'c1' }),
    shell: 'Bash',
    output: (text: string) =>
      codex('PostToolUse', { tool_name: 'Bash', tool_input: { command: 'ls' }, tool_response: text }),
    answer: (text: string) => codex('Stop', { stop_hook_active: false, last_assistant_message: text }),
    end: codex('SessionEnd', { reason: 'other' }),
    deniedBy: ({ hookSpecificOutput: own }: any) =>
      own?.hookEventName === 'PreToolUse' && own.permissionDecision === 'deny' && own.permissionDecisionReason,
    rewrittenBy: ({ hookSpecificOutput: own }: any) => own?.permissionDecision === 'allow' && own.updatedInput,
  },
  gemini: {
    settings: '.gemini/settings.json',
    script: '.gemini/hookline.mjs',
    start: gemini('SessionStart', { source: 'startup' }),
    prompt: (prompt: string) => gemini('BeforeAgent', { prompt }),
    call: (tool_name: string, tool_input: unknown) => gemini('BeforeTool', { tool_name, tool_input }),
    shell: 'run_shell_command',
    output: (text: string) =>
      gemini('AfterTool', {
        tool_name: 'run_shell_command',
        tool_input: { command: 'ls' },
        tool_response: { llmContent: text, returnDisplay: text },
      }),
    answer: (text: string) =>
      gemini('AfterAgent', { prompt: 'The prompt', prompt_response: text, stop_hook_active: false }),
    end: gemini('SessionEnd', { reason: 'exit' }),
    deniedBy: ({ decision, reason }: any) => decision === 'deny' && reason,
    rewrittenBy: ({ hookSpecificOutput }: any) => hookSpecificOutput?.tool_input,
  },
  copilot: {
    settings: '.github/hooks/hookline.json',
    script: '.github/hooks/hookline.mjs',
    start: copilot('sessionStart', { source: 'new', initialPrompt: 'The prompt' }),
    prompt: (prompt: string) => copilot('userPromptSubmitted', { prompt }),
    call: (toolName: string, toolArgs: unknown) => copilot('preToolUse', { toolName, toolArgs }),
    shell: 'bash',
    output: (text: string) =>
      copilot('postToolUse', {
        toolName: 'bash',
        toolArgs: { command: 'ls' },
        toolResult: { resultType: 'success', textResultForLlm: text },
      }),
    answer: (text: string) => copilot('agentStop', { stop_hook_active: false, last_assistant_message: text }),
    end: copilot('sessionEnd', { reason: 'complete' }),
    deniedBy: (answer: any) => answer.permissionDecision === 'deny' && answer.permissionDecisionReason,
    rewrittenBy: ({ modifiedArgs }: any) => modifiedArgs,
  },
};

export type HookProgramName = keyof typeof HOOK_PROGRAMS;

export const HOOK_PROGRAM_NAMES = Object.keys(HOOK_PROGRAMS) as HookProgramName[];

/** A project that `hookline setup` has run in. Its hooks are run as the program runs them. */
export async function hookedProject(name: HookProgramName, url: string, apiKey: string) {
  const machine = developerMachine();
  const setup = startHookline({ args: ['setup', name, '--url', url], env: machine.env, cwd: machine.dir });
  expect((await setup.exited).code, setup.output()).toBe(0);
  const { hooks } = JSON.parse(readFileSync(join(machine.dir, HOOK_PROGRAMS[name].settings), 'utf8'));
  const handlerOf = (event: string) => hooks[event][0].hooks?.[0] ?? hooks[event][0];

  function start([event, input]: readonly [string, object | string], more: object = {}, cwd = machine.dir) {
    const env = { HOME: machine.home, PATH: dirname(process.execPath), HOOKLINE_API_KEY: apiKey, ...more };
    const { command, bash } = handlerOf(event);
    return new Promise<{ error: Error | null; stdout: string }>((resolve) => {
      const child = execFile('/bin/sh', ['-c', bash ?? command], { cwd, env }, (error, stdout) =>
        resolve({ error, stdout }),
      );
      onTestFinished(() => void child.kill());
      child.stdin!.on('error', () => {}).end(typeof input === 'string' ? input : JSON.stringify(input));
    });
  }

  /** The answer, which counts only after exit code 0. */
  async function run(...args: Parameters<typeof start>): Promise<any> {
    const { error, stdout } = await start(...args);
    expect(error).toBeNull();
    return JSON.parse(stdout);
  }

  return { ...machine, handlerOf, start, run };
}

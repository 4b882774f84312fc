// Codex, Gemini CLI and Copilot CLI run a shell command for each event. Setup copies a script into the project, and
// names it in the program's settings. The command holds no path of this machine and no address, so it needs no
// quoting, can be committed, and stays the same when the project or Hookline moves. Codex trusts it by its hash.
import { isDeepStrictEqual } from 'node:util';
import type { JSONPath } from 'jsonc-parser';
import type { JsonObject } from '#contracts';
import { denialOf, HOOK_EVENTS, type HookProgram, hookTimeout } from './command-hook/protocols.js';
import type { AgentConfigFile } from './config-file.js';
import { JsonFile } from './json-file.js';
import { type ScriptFile, scriptFile } from './script-file.js';

const ENTRY = new URL('command-hook/main.js', import.meta.url);
/** It goes between single quotes in every shell, so it has no apostrophe. */
const NOT_STARTED = 'The Hookline hook could not run. It needs node on PATH. To see why, run: hookline doctor';
/** Codex waits no longer than this for a hook at the end of a session. */
const CODEX_END_TIMEOUT = 3;

/** The name that Gemini CLI lists the hook under. */
export const HOOK_NAME = 'hookline';

export interface CommandHookSetup {
  script: ScriptFile;
  settings: AgentConfigFile;
  /** The hook for each event, as setup writes it. */
  handlers: Record<string, JsonObject>;
  /** Gemini CLI takes comments. None of them takes a trailing comma or a byte order mark. */
  takesComments: boolean;
  /** Where Hookline's hooks for an event are in the file. */
  findHandlers(file: JsonFile, event: string): JSONPath[];
}

/** The ways to start the script for one event. */
interface Commands {
  /** Works in every shell, but prints nothing if the script does not run. */
  plain: string;
  posix: string;
  powershell: string;
  canDeny: boolean;
  timeout: number;
}

interface Dialect {
  settingsPath: string;
  scriptPath: string;
  /** Its hooks are listed under their event directly, not in groups. */
  isFlat?: boolean;
  takesComments?: boolean;
  handler(commands: Commands, event: string): JsonObject;
}

const DIALECTS: Record<HookProgram, Dialect> = {
  codex: {
    settingsPath: '.codex/hooks.json',
    scriptPath: '.codex/hookline.mjs',
    // On Windows the shell may be cmd or PowerShell, so there only `onFailure` covers a script that does not run.
    handler: ({ plain, posix, canDeny, timeout }, event) => ({
      type: 'command',
      command: posix,
      commandWindows: plain,
      timeout: event === 'SessionEnd' ? CODEX_END_TIMEOUT : timeout,
      ...(canDeny && { onFailure: 'block' }),
    }),
  },
  gemini: {
    settingsPath: '.gemini/settings.json',
    scriptPath: '.gemini/hookline.mjs',
    takesComments: true,
    handler: ({ plain, posix, powershell, canDeny, timeout }) => ({
      name: HOOK_NAME,
      type: 'command',
      command: canDeny ? inBashAndPowerShell(posix, powershell) : plain,
      timeout: timeout * 1000,
    }),
  },
  copilot: {
    settingsPath: '.github/hooks/hookline.json',
    scriptPath: '.github/hooks/hookline.mjs',
    isFlat: true,
    handler: ({ posix, powershell, timeout }) => ({ type: 'command', bash: posix, powershell, timeoutSec: timeout }),
  },
};

/**
 * Gemini CLI has one command for both shells, and Windows PowerShell has no `||`. To PowerShell, all from `<#` to `#>`
 * is a comment. To bash, the backquotes hold only a comment, and `#>` starts another.
 */
function inBashAndPowerShell(posix: string, powershell: string): string {
  return `echo \`# <#\`; ${posix} #> | Out-Null; ${powershell}`;
}

function commandsFor(program: HookProgram, event: string, scriptPath: string): Commands {
  // A program may be started in a folder below the project, so the script is looked for upwards.
  const find = `for(d=process.cwd();!fs.existsSync(f=path.join(d,'${scriptPath}'))&&d!=(d=path.dirname(d)););`;
  const plain = `node -e "${find}import(url.pathToFileURL(f))" ${program} ${event}`;
  const timeout = hookTimeout(HOOK_EVENTS[program][event]);
  const denial = denialOf(program, event, NOT_STARTED);
  if (!denial) return { plain, posix: plain, powershell: plain, canDeny: false, timeout };
  const deny = `echo '${JSON.stringify(denial)}'`;
  const powershell = `${plain}; if (-not $?) { ${deny}; exit 0 }`;
  return { plain, posix: `${plain} || ${deny}`, powershell, canDeny: true, timeout };
}

function commandHookSetup(program: HookProgram): CommandHookSetup {
  const { settingsPath, scriptPath, isFlat, takesComments = false, ...dialect } = DIALECTS[program];
  const handlers = Object.fromEntries(
    Object.keys(HOOK_EVENTS[program]).map((event) => [
      event,
      dialect.handler(commandsFor(program, event, scriptPath), event),
    ]),
  );

  function findHandlers(file: JsonFile, event: string): JSONPath[] {
    const entries = file.itemPaths(['hooks', event]);
    return (isFlat ? entries : entries.flatMap((group) => file.itemPaths([...group, 'hooks']))).filter((path) =>
      String(file.valueAt([...path, isFlat ? 'bash' : 'command'])).includes(scriptPath),
    );
  }

  function merge(before: string | undefined): { text: string; warnings: string[] } {
    const file = new JsonFile(before?.replace(/^\uFEFF/, '') ?? '');
    if (isFlat && file.valueAt(['version']) === undefined) file.set(['version'], 1);
    for (const [event, handler] of Object.entries(handlers)) {
      const [path] = findHandlers(file, event);
      if (!path) file.append(['hooks', event], isFlat ? handler : { hooks: [handler] });
      // The timeout is set again too: with a shorter one, the program would go ahead while the hook still waits.
      for (const [key, value] of path ? Object.entries(handler) : []) {
        if (!isDeepStrictEqual(file.valueAt([...path!, key]), value)) file.set([...path!, key], value);
      }
    }
    const flaw = findSyntaxFlaw(file, takesComments);
    return { text: file.text, warnings: flaw ? [`has ${flaw}, so no hook in it runs until that is removed`] : [] };
  }

  const script = scriptFile(scriptPath, ENTRY, "// Hookline's command hook.", program);
  return { script, settings: { path: settingsPath, merge }, handlers, takesComments, findHandlers };
}

export function findSyntaxFlaw(file: JsonFile, takesComments: boolean): string | undefined {
  if (file.hasTrailingComma) return 'a trailing comma';
  return takesComments || file.isStrict ? undefined : 'a comment';
}

export const COMMAND_HOOKS: Record<HookProgram, CommandHookSetup> = {
  codex: commandHookSetup('codex'),
  gemini: commandHookSetup('gemini'),
  copilot: commandHookSetup('copilot'),
};

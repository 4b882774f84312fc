import type { JSONPath } from 'jsonc-parser';
import type { AgentConfigFile } from './config-file.js';
import { JsonFile } from './json-file.js';

export const ROUTE = '/v1/adapters/claude-code';
/** In seconds, and longer than Hookline waits for an approval. */
const VERDICT_TIMEOUT = 600;
const RECORD_TIMEOUT = 15;

type Handler = Record<string, unknown>;

export function hookHandlers(url: string): Record<string, Handler> {
  const http = {
    type: 'http',
    url,
    headers: { Authorization: 'Bearer ${HOOKLINE_API_KEY}', 'Hookline-User': '${HOOKLINE_USER_ID}' },
    allowedEnvVars: ['HOOKLINE_API_KEY', 'HOOKLINE_USER_ID'],
    timeout: VERDICT_TIMEOUT,
  };
  const guard = { ...http, onFailure: 'block' };
  return {
    SessionStart: { type: 'command', command: curlCommand(url), timeout: RECORD_TIMEOUT },
    UserPromptSubmit: guard,
    PreToolUse: guard,
    PreSkillShellCommand: guard,
    PermissionRequest: guard,
    PostToolUse: http,
    PostToolUseFailure: http,
    // If Hookline is unavailable, the two above cannot hide a tool's output from the model. This one can: it ends the
    // turn.
    PostToolBatch: { ...guard, headers: { ...http.headers, 'Hookline-Check-Only': 'true' } },
    Stop: http,
    ConfigChange: guard,
    SessionEnd: { ...http, timeout: RECORD_TIMEOUT },
  };
}

/** SessionStart takes no HTTP hook. The key goes through a pipe, since arguments show in the list of processes. */
function curlCommand(url: string): string {
  const headers = String.raw`printf 'Authorization: Bearer %s\nHookline-User: %s\n' "$HOOKLINE_API_KEY" "$HOOKLINE_USER_ID"`;
  const quoted = `'${url.replaceAll("'", '%27')}'`;
  return `body=$(cat); ${headers} | curl -fsSg -H @- -H 'Content-Type: application/json' --data-raw "$body" ${quoted}`;
}

export const claudeCodeSettings: AgentConfigFile = {
  path: '.claude/settings.json',
  merge(before, url) {
    const file = new JsonFile(before ?? '');
    for (const [event, handler] of Object.entries(hookHandlers(url + ROUTE))) {
      const path = findHooklineHandler(file, event, handler.type);
      if (path) updateHandler(file, path, handler);
      else file.append(['hooks', event], { hooks: [handler] });
    }
    const warnings = [
      file.valueAt(['disableAllHooks']) === true && 'sets disableAllHooks, so no hook runs until that is removed',
      !file.isStrict &&
        'is not plain JSON, so Claude Code will ignore it and run no hook; remove its comments and trailing commas',
    ];
    return { text: file.text, warnings: warnings.filter((warning) => warning !== false) };
  },
};

function findHooklineHandler(file: JsonFile, event: string, type: unknown): JSONPath | undefined {
  return file
    .itemPaths(['hooks', event])
    .flatMap((group) => file.itemPaths([...group, 'hooks']))
    .find((path) => {
      const { type: its, url, command } = (file.valueAt(path) ?? {}) as Handler;
      const address = type === 'http' ? url : command;
      // A command of the user's own may call the route too.
      const isOurs = type === 'http' || String(command).startsWith('body=$(cat); printf');
      return its === type && isOurs && typeof address === 'string' && address.includes(ROUTE);
    });
}

/** Updates the address and adds missing fields. Any other value that the user has changed is kept. */
function updateHandler(file: JsonFile, path: JSONPath, handler: Handler): void {
  for (const [key, value] of Object.entries(handler)) {
    const present = file.valueAt([...path, key]);
    const isAddress = key === 'url' || key === 'command';
    if (present === undefined || (isAddress && present !== value)) file.set([...path, key], value);
  }
}

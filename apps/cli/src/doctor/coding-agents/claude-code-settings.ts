import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { asArray, asObject, attempt, type JsonObject, stringsIn } from '#contracts';
import { hookHandlers, ROUTE } from '../../setup/claude-code.js';
import { type Finding, problem, warning } from '../finding.js';
import { isSwitchedOn, type Project } from './coding-agent.js';
import { homeFolder, matchesWildcard, readSettingsFile, type SettingsFile } from './settings-files.js';

const KEY_VARIABLE = 'HOOKLINE_API_KEY';
const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};
/** Without hooks on these events sessions are not recorded, but every prompt and tool call is still checked. */
const RECORD_ONLY_EVENTS = ['SessionStart', 'SessionEnd'];
const RUN_SETUP = 'run: hookline setup claude-code';

export interface SettingsLayer extends SettingsFile {
  scope: 'user' | 'project' | 'local' | 'managed';
}

/** A hook in Claude Code's settings that calls Hookline. */
export interface HooklineHook {
  layer: SettingsLayer;
  event: string;
  matcher: unknown;
  handler: JsonObject;
}

/** The files that Claude Code reads when it is started in the project. Later ones win. */
export function readLayers(
  { dir, env }: Project,
  managedFolder = MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code',
): SettingsLayer[] {
  const userFolder = env.CLAUDE_CONFIG_DIR || join(homeFolder(env), '.claude');
  const dropIns = join(managedFolder, 'managed-settings.d');
  const files: [SettingsLayer['scope'], string][] = [
    ['user', join(userFolder, 'settings.json')],
    ['project', join(dir, '.claude/settings.json')],
    ['local', join(dir, '.claude/settings.local.json')],
    ['managed', join(managedFolder, 'managed-settings.json')],
    ...listJsonFiles(dropIns).map((file): ['managed', string] => ['managed', file]),
    // Claude Code's cache of the settings that the organisation's server last sent.
    ['managed', join(userFolder, 'remote-settings.json')],
  ];
  return files.flatMap(([scope, file]) => {
    const read = readSettingsFile(file);
    if (!read) return [];
    const error = read.hasComments ? 'it has a comment or a trailing comma' : read.error;
    return [{ ...read, scope, error, settings: error ? {} : read.settings }];
  });
}

function listJsonFiles(folder: string): string[] {
  const names = (attempt(() => readdirSync(folder)) ?? []).filter((name) => /^[^.].*\.json$/.test(name));
  return names.toSorted().map((name) => join(folder, name));
}

export function mentionsHookline(file: SettingsFile | undefined): boolean {
  return file?.text.replaceAll('\\/', '/').includes(ROUTE) ?? false;
}

export function findHooklineHooks(layers: SettingsLayer[]): HooklineHook[] {
  const all = layers.flatMap((layer) =>
    Object.entries(asObject(layer.settings.hooks)).flatMap(([event, groups]) =>
      asArray(groups).flatMap((group) => {
        const { matcher, hooks } = asObject(group);
        return asArray(hooks).map((handler) => ({ layer, event, matcher, handler: asObject(handler) }));
      }),
    ),
  );
  return all.filter(({ handler }) => String(handler.type === 'http' ? handler.url : handler.command).includes(ROUTE));
}

export function hookUrls(hooks: HooklineHook[]): string[] {
  return [...new Set(hooks.flatMap(({ handler }) => (handler.type === 'http' ? [String(handler.url)] : [])))];
}

/** The value that Claude Code's hooks would see for an environment variable. The settings override the shell. */
export function resolveVariable(layers: SettingsLayer[], env: NodeJS.ProcessEnv, name: string): string | undefined {
  const value = layers.map(({ settings }) => asObject(settings.env)[name]).findLast((each) => each !== undefined);
  return typeof value === 'string' ? value : env[name];
}

/** Finds whatever in the settings or the environment keeps Hookline's hooks from running as setup wrote them. */
export function checkSettings(layers: SettingsLayer[], env: NodeJS.ProcessEnv): Finding[] {
  const ignored = layers.filter((layer) => layer.error && (layer.scope === 'project' || mentionsHookline(layer)));
  if (ignored.length > 0) {
    return ignored.map(({ source, error }) =>
      problem(`Claude Code ignores ${source}, and so its hooks: ${error}`, 'Make it plain JSON.'),
    );
  }
  const hooks = findHooklineHooks(layers);
  const managedHooks = hooks.filter(({ layer }) => layer.scope === 'managed');
  // Only the administrator's settings can stop the administrator's hooks.
  if (managedHooks.length > 0) {
    const managed = layers.filter(({ scope }) => scope === 'managed');
    return [
      ...checkDisableAllHooks(managed),
      ...checkAllowLists(managed, managedHooks),
      ...checkHookCoverage(managedHooks),
    ];
  }
  const switches = [...checkDisableAllHooks(layers), ...checkManagedOnly(layers), ...checkRestrictedModes(layers, env)];
  return [...switches, ...checkAllowLists(layers, hooks), ...checkHookCoverage(hooks)];
}

/** If any layer sets `disableAllHooks`, no other layer can undo it. */
function checkDisableAllHooks(layers: SettingsLayer[]): Finding[] {
  return layers
    .filter(({ settings }) => settings.disableAllHooks === true)
    .map((layer) => problem(`no hook runs, since disableAllHooks is set in ${layer.source}`, removalAdvice(layer)));
}

function removalAdvice({ scope }: SettingsLayer): string {
  return scope === 'managed' ? 'Ask your administrator to remove it.' : 'Remove it.';
}

function checkManagedOnly(layers: SettingsLayer[]): Finding[] {
  return layers.flatMap(({ settings, scope, source }) => {
    const strict = settings.strictPluginOnlyCustomization;
    const names = [
      ...(settings.allowManagedHooksOnly === true ? ['allowManagedHooksOnly'] : []),
      ...(strict === true || stringsIn(strict).includes('hooks') ? ['strictPluginOnlyCustomization'] : []),
    ];
    return names.map((name) =>
      scope === 'managed'
        ? problem(
            `a project's hooks do not run, since ${name} is set in ${source}`,
            "Ask your administrator to put Hookline's hooks into the managed settings.",
          )
        : warning(
            `${name} is set in ${source}, where it has no effect; in managed settings it would stop Hookline's hooks`,
            'Remove it.',
          ),
    );
  });
}

function checkRestrictedModes(layers: SettingsLayer[], env: NodeJS.ProcessEnv): Finding[] {
  const inShell = ['CLAUDE_CODE_SIMPLE', 'CLAUDE_CODE_SAFE_MODE', 'CLAUDE_CODE_RESTRICTED'];
  // A project's settings cannot set these variables. No settings can set the last one, which is read before them.
  const trusted = layers.filter(({ scope }) => scope === 'user' || scope === 'managed');
  return [
    ...inShell
      .filter((name) => isSwitchedOn(env[name]))
      .map((name) => problem(`no hook runs, since ${name} is set`, 'Unset it.')),
    ...trusted.flatMap((layer) =>
      inShell
        .slice(0, 2)
        .filter((name) => isSwitchedOn(asObject(layer.settings.env)[name]))
        .map((name) => problem(`no hook runs, since ${name} is set in ${layer.source}`, removalAdvice(layer))),
    ),
  ];
}

/** Claude Code merges the allow-lists of all layers. If no layer has one, everything is allowed. */
function checkAllowLists(layers: SettingsLayer[], hooks: HooklineHook[]): Finding[] {
  const lacking = (setting: string, wanted: string, allows: (entry: string) => boolean, effect: string): Finding[] => {
    const listing = layers.filter(({ settings }) => Array.isArray(settings[setting]));
    if (!listing[0] || listing.some(({ settings }) => stringsIn(settings[setting]).some(allows))) return [];
    return [
      problem(`${effect}, since ${setting} in ${listing[0].source} does not allow it`, `Add "${wanted}" to that list.`),
    ];
  };
  return [
    ...hookUrls(hooks).flatMap((url) =>
      lacking('allowedHttpHookUrls', url, (pattern) => allowsUrl(pattern, url), 'Hookline is never called'),
    ),
    ...lacking('httpHookAllowedEnvVars', KEY_VARIABLE, (name) => name === KEY_VARIABLE, `${KEY_VARIABLE} is not sent`),
  ];
}

/** A pattern with no path allows every path. */
function allowsUrl(pattern: string, url: string): boolean {
  const wanted = [url, URL.parse(url)?.origin ?? url];
  return wanted.some((text) => matchesWildcard(pattern.toLowerCase(), text.toLowerCase()));
}

function checkHookCoverage(hooks: HooklineHook[]): Finding[] {
  const missing: string[] = [];
  const findings = Object.entries(hookHandlers('')).flatMap(([event, expected]) => {
    const found = hooks.filter((hook) => hook.event === event);
    const flaws = found.map((hook) => findHookFlaw(hook, expected));
    if (!found[0]) missing.push(event);
    if (!found[0] || flaws.includes(undefined) || RECORD_ONLY_EVENTS.includes(event)) return [];
    return [
      problem(`the ${event} hook ${flaws[0]}, in ${found[0].layer.source}`, `Delete that hook, and ${RUN_SETUP}`),
    ];
  });
  if (missing.length === 0) return findings;
  const report = missing.every((event) => RECORD_ONLY_EVENTS.includes(event)) ? warning : problem;
  return [report(`Hookline has no hook on ${missing.join(', ')}`, `To add them, ${RUN_SETUP}`), ...findings];
}

function findHookFlaw({ matcher, handler }: HooklineHook, expected: JsonObject): string | undefined {
  if (matcher && matcher !== '*' && matcher !== '.*') return `runs only for the matcher ${JSON.stringify(matcher)}`;
  const limit = ['if', 'once', 'async', 'asyncRewake'].find((key) => handler[key]);
  if (limit) return `does not judge every event, since it has "${limit}"`;
  if (expected.onFailure && handler.onFailure !== expected.onFailure) {
    return 'lets all through while Hookline is away, since it lacks "onFailure": "block"';
  }
  const usesKey = JSON.stringify(handler.headers ?? {}).includes(KEY_VARIABLE);
  if (handler.type === 'http' && !handler.headers) return 'sends no key';
  return usesKey && !stringsIn(handler.allowedEnvVars).includes(KEY_VARIABLE)
    ? `sends no key, since its allowedEnvVars lacks ${KEY_VARIABLE}`
    : undefined;
}

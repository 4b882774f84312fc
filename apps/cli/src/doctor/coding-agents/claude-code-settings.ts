import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { handlers, ROUTE } from '../../setup/claude-code.js';
import { doubt, type Fault, guardOff, isSwitchedOn, type Project } from './coding-agent.js';
import {
  homeOf,
  listOf,
  matchesWildcard,
  objectOf,
  readSettingsFile,
  type Settings,
  type SettingsFile,
  textsOf,
} from './settings-files.js';

const KEY = 'HOOKLINE_API_KEY';
const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};
/** Without these, sessions are not recorded, but all is still judged. */
const ONLY_RECORDED = ['SessionStart', 'SessionEnd'];
const RUN_SETUP = 'run: hookline setup claude-code';

export interface Layer extends SettingsFile {
  scope: 'user' | 'project' | 'local' | 'managed';
}

/** One of Hookline's hooks. */
export interface OwnHook {
  layer: Layer;
  event: string;
  matcher: unknown;
  handler: Settings;
}

/** The files that Claude Code reads when it is started in the project. Later ones win. */
export function readLayers(
  { dir, env }: Project,
  managedFolder = MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code',
): Layer[] {
  const userFolder = env.CLAUDE_CONFIG_DIR || join(homeOf(env), '.claude');
  const dropIns = join(managedFolder, 'managed-settings.d');
  const files: [Layer['scope'], string][] = [
    ['user', join(userFolder, 'settings.json')],
    ['project', join(dir, '.claude/settings.json')],
    ['local', join(dir, '.claude/settings.local.json')],
    ['managed', join(managedFolder, 'managed-settings.json')],
    ...jsonFilesIn(dropIns).map((file): ['managed', string] => ['managed', file]),
    // Its copy of what the organisation's server last sent.
    ['managed', join(userFolder, 'remote-settings.json')],
  ];
  return files.flatMap(([scope, file]) => {
    const read = readSettingsFile(file);
    if (!read) return [];
    const fault = read.hasComments ? 'it has a comment or a trailing comma' : read.fault;
    return [{ ...read, scope, fault, settings: fault ? {} : read.settings }];
  });
}

function jsonFilesIn(folder: string): string[] {
  try {
    const names = readdirSync(folder).filter((name) => /^[^.].*\.json$/.test(name));
    return names.toSorted().map((name) => join(folder, name));
  } catch {
    return [];
  }
}

export function mentionsHookline(file: SettingsFile | undefined): boolean {
  return file?.text.replaceAll('\\/', '/').includes(ROUTE) ?? false;
}

export function ownHooksIn(layers: Layer[]): OwnHook[] {
  const all = layers.flatMap((layer) =>
    Object.entries(objectOf(layer.settings.hooks)).flatMap(([event, groups]) =>
      listOf(groups).flatMap((group) => {
        const { matcher, hooks } = objectOf(group);
        return listOf(hooks).map((handler) => ({ layer, event, matcher, handler: objectOf(handler) }));
      }),
    ),
  );
  return all.filter(({ handler }) => String(handler.type === 'http' ? handler.url : handler.command).includes(ROUTE));
}

export function urlsOf(hooks: OwnHook[]): string[] {
  return [...new Set(hooks.flatMap(({ handler }) => (handler.type === 'http' ? [String(handler.url)] : [])))];
}

/** A variable as Claude Code's hooks get it. */
export function variableIn(layers: Layer[], env: NodeJS.ProcessEnv, name: string): string | undefined {
  const value = layers.map(({ settings }) => objectOf(settings.env)[name]).findLast((each) => each !== undefined);
  return typeof value === 'string' ? value : env[name];
}

/** All in the settings and the environment that keeps Hookline's hooks from running as setup wrote them. */
export function faultsInSettings(layers: Layer[], env: NodeJS.ProcessEnv): Fault[] {
  const ignored = layers.filter((layer) => layer.fault && (layer.scope === 'project' || mentionsHookline(layer)));
  if (ignored.length > 0) {
    return ignored.map(({ place, fault }) =>
      guardOff(`Claude Code ignores ${place}, and so its hooks: ${fault}`, 'Make it plain JSON.'),
    );
  }
  const hooks = ownHooksIn(layers);
  const managedHooks = hooks.filter(({ layer }) => layer.scope === 'managed');
  // Only the administrator's settings can stop the administrator's hooks.
  if (managedHooks.length > 0) {
    const managed = layers.filter(({ scope }) => scope === 'managed');
    return [...disablingAll(managed), ...allowLists(managed, managedHooks), ...incompleteHooks(managedHooks)];
  }
  const switches = [...disablingAll(layers), ...onlyManagedHooks(layers), ...modes(layers, env)];
  return [...switches, ...allowLists(layers, hooks), ...incompleteHooks(hooks)];
}

/** No other layer can switch them on again. */
function disablingAll(layers: Layer[]): Fault[] {
  return layers
    .filter(({ settings }) => settings.disableAllHooks === true)
    .map((layer) => guardOff(`no hook runs, since disableAllHooks is set in ${layer.place}`, removal(layer)));
}

function removal({ scope }: Layer): string {
  return scope === 'managed' ? 'Ask your administrator to remove it.' : 'Remove it.';
}

function onlyManagedHooks(layers: Layer[]): Fault[] {
  return layers.flatMap(({ settings, scope, place }) => {
    const strict = settings.strictPluginOnlyCustomization;
    const names = [
      ...(settings.allowManagedHooksOnly === true ? ['allowManagedHooksOnly'] : []),
      ...(strict === true || textsOf(strict).includes('hooks') ? ['strictPluginOnlyCustomization'] : []),
    ];
    return names.map((name) =>
      scope === 'managed'
        ? guardOff(
            `a project's hooks do not run, since ${name} is set in ${place}`,
            "Ask your administrator to put Hookline's hooks into the managed settings.",
          )
        : doubt(
            `${name} is set in ${place}, where it has no effect; in managed settings it would stop Hookline's hooks`,
            'Remove it.',
          ),
    );
  });
}

function modes(layers: Layer[], env: NodeJS.ProcessEnv): Fault[] {
  const inShell = ['CLAUDE_CODE_SIMPLE', 'CLAUDE_CODE_SAFE_MODE', 'CLAUDE_CODE_RESTRICTED'];
  // A project may not set these, and the last is read before any settings are.
  const trusted = layers.filter(({ scope }) => scope === 'user' || scope === 'managed');
  return [
    ...inShell
      .filter((name) => isSwitchedOn(env[name]))
      .map((name) => guardOff(`no hook runs, since ${name} is set`, 'Unset it.')),
    ...trusted.flatMap((layer) =>
      inShell
        .slice(0, 2)
        .filter((name) => isSwitchedOn(objectOf(layer.settings.env)[name]))
        .map((name) => guardOff(`no hook runs, since ${name} is set in ${layer.place}`, removal(layer))),
    ),
  ];
}

/** The lists of all layers are joined. With none, all is allowed. */
function allowLists(layers: Layer[], hooks: OwnHook[]): Fault[] {
  const lacking = (setting: string, wanted: string, allows: (entry: string) => boolean, effect: string): Fault[] => {
    const listing = layers.filter(({ settings }) => Array.isArray(settings[setting]));
    if (!listing[0] || listing.some(({ settings }) => textsOf(settings[setting]).some(allows))) return [];
    return [
      guardOff(`${effect}, since ${setting} in ${listing[0].place} does not allow it`, `Add "${wanted}" to that list.`),
    ];
  };
  return [
    ...urlsOf(hooks).flatMap((url) =>
      lacking('allowedHttpHookUrls', url, (pattern) => allowsUrl(pattern, url), 'Hookline is never called'),
    ),
    ...lacking('httpHookAllowedEnvVars', KEY, (name) => name === KEY, `${KEY} is not sent`),
  ];
}

/** A pattern with no path allows every path. */
function allowsUrl(pattern: string, url: string): boolean {
  const wanted = [url, URL.parse(url)?.origin ?? url];
  return wanted.some((text) => matchesWildcard(pattern.toLowerCase(), text.toLowerCase()));
}

function incompleteHooks(hooks: OwnHook[]): Fault[] {
  const missing: string[] = [];
  const faults = Object.entries(handlers('')).flatMap(([event, expected]) => {
    const found = hooks.filter((hook) => hook.event === event);
    const flaws = found.map((hook) => flawOf(hook, expected));
    if (!found[0]) missing.push(event);
    if (!found[0] || flaws.includes(undefined) || ONLY_RECORDED.includes(event)) return [];
    return [
      guardOff(`the ${event} hook ${flaws[0]}, in ${found[0].layer.place}`, `Delete that hook, and ${RUN_SETUP}`),
    ];
  });
  if (missing.length === 0) return faults;
  const report = missing.every((event) => ONLY_RECORDED.includes(event)) ? doubt : guardOff;
  return [report(`Hookline has no hook on ${missing.join(', ')}`, `To add them, ${RUN_SETUP}`), ...faults];
}

function flawOf({ matcher, handler }: OwnHook, expected: Settings): string | undefined {
  if (matcher && matcher !== '*' && matcher !== '.*') return `runs only for the matcher ${JSON.stringify(matcher)}`;
  const limit = ['if', 'once', 'async', 'asyncRewake'].find((key) => handler[key]);
  if (limit) return `does not judge every event, since it has "${limit}"`;
  if (expected.onFailure && handler.onFailure !== expected.onFailure) {
    return 'lets all through while Hookline is away, since it lacks "onFailure": "block"';
  }
  const usesKey = JSON.stringify(handler.headers ?? {}).includes(KEY);
  if (handler.type === 'http' && !handler.headers) return 'sends no key';
  return usesKey && !textsOf(handler.allowedEnvVars).includes(KEY)
    ? `sends no key, since its allowedEnvVars lacks ${KEY}`
    : undefined;
}

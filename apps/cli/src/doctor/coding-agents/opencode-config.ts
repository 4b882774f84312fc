import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { asArray, asObject, attempt, stringsIn } from '#contracts';
import { type Finding, problem } from '../finding.js';
import { isSwitchedOn, type Project } from './coding-agent.js';
import {
  ancestorFolders,
  homeFolder,
  matchesWildcard,
  parseSettings,
  readSettingsFile,
  type SettingsFile,
} from './settings-files.js';

const PLUGIN_ID = 'hookline';

function configFolder(env: NodeJS.ProcessEnv): string {
  return env.OPENCODE_CONFIG_DIR || join(env.XDG_CONFIG_HOME || join(homeFolder(env), '.config'), 'opencode');
}

function systemFolder(env: NodeJS.ProcessEnv): string {
  if (process.platform === 'win32') return join(env.ProgramData || 'C:\\ProgramData', 'opencode');
  return process.platform === 'darwin' ? '/Library/Application Support/opencode' : '/etc/opencode';
}

function readConfigs(folder: string): SettingsFile[] {
  return ['opencode.json', 'opencode.jsonc'].flatMap((name) => readSettingsFile(join(folder, name)) ?? []);
}

/** Finds anything in OpenCode 2's configuration that keeps this plugin file from loading. */
export function checkConfig({ dir, env }: Project, pluginFile: string): Finding[] {
  const folders = ancestorFolders(dir).toReversed();
  const system = readConfigs(systemFolder(env));
  const own = [
    ...readConfigs(configFolder(env)),
    ...(env.OPENCODE_CONFIG ? [readSettingsFile(resolve(dir, env.OPENCODE_CONFIG)) ?? []].flat() : []),
    ...folders.flatMap(readConfigs),
    ...folders.flatMap((folder) => readConfigs(join(folder, '.opencode'))),
    parseSettings('OPENCODE_CONFIG_CONTENT', env.OPENCODE_CONFIG_CONTENT ?? ''),
  ];
  return [...checkPluginLists([...own, ...system]), ...checkPolicies([...system, ...own], pluginFile)];
}

/** An entry with a minus removes the plugins that it matches, and one without puts them back. The last one counts. */
function checkPluginLists(configs: SettingsFile[]): Finding[] {
  const last = configs
    .flatMap(({ source, settings }) =>
      [...stringsIn(settings.plugin), ...stringsIn(settings.plugins)].map((entry) => ({ source, entry })),
    )
    .findLast(({ entry }) => ['*', PLUGIN_ID].includes(entry.replace(/^-/, '')));
  if (!last?.entry.startsWith('-')) return [];
  const advice = last.entry === '-*' ? `Add "${PLUGIN_ID}" after it.` : 'Remove that entry.';
  return [problem(`the plugin is switched off by "${last.entry}" among the plugins in ${last.source}`, advice)];
}

/** The first file with a matching policy decides, and in it the last such policy. */
function checkPolicies(configs: SettingsFile[], pluginFile: string): Finding[] {
  const slashed = (path: string): string => path.replaceAll('\\', '/');
  for (const { source, settings } of configs) {
    const policy = [...asArray(asObject(settings.experimental).policies), ...asArray(settings.policies)]
      .map(asObject)
      .findLast(
        ({ action, resource }) =>
          action === 'plugin.use' && matchesWildcard(slashed(String(resource)), slashed(pluginFile), '?'),
      );
    if (!policy) continue;
    const advice = `After it, add a plugin.use policy that allows "*/plugins/hookline.js".`;
    return policy.effect === 'deny' ? [problem(`a plugin.use policy in ${source} denies the plugin`, advice)] : [];
  }
  return [];
}

/** `major` is unset if the version is not known. */
export function checkVariables(env: NodeJS.ProcessEnv, major: number | undefined): Finding[] {
  const names = [
    'OPENCODE_DISABLE_PROJECT_CONFIG',
    ...(major === 1 ? [] : ['OPENCODE_CONFIG_PROJECT_DISABLE']),
    ...(major === 2 ? [] : ['OPENCODE_PURE']),
  ];
  return names
    .filter((name) => isSwitchedOn(env[name]))
    .map((name) => problem(`OpenCode loads no plugin of a project, since ${name} is set`, 'Unset it.'));
}

/** What `opencode service set env` has given OpenCode 2's background service. It wins over the shell's. */
export function configuredServiceVariables(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const variables = asObject(readSettingsFile(join(configFolder(env), 'service.json'))?.settings.env);
  return Object.fromEntries(Object.entries(variables).map(([name, value]) => [name, String(value)]));
}

/** The variables that the running service started with. Only Linux shows them. */
export function runningServiceVariables(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv | undefined {
  const state = env.XDG_STATE_HOME || join(homeFolder(env), '.local/state');
  const pid = readSettingsFile(join(state, 'opencode/service.json'))?.settings.pid;
  if (typeof pid !== 'number') return undefined;
  return attempt(() => {
    const entriesOf = (name: string): string[] => readFileSync(`/proc/${pid}/${name}`, 'utf8').split('\0');
    // The file stays behind when the service is killed, and another program may have that pid by now.
    if (!entriesOf('cmdline').includes('--service')) return undefined;
    return Object.fromEntries(entriesOf('environ').map((entry) => entry.split(/=(.*)/s, 2) as [string, string]));
  });
}

import { existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { asObject, attempt, type JsonObject, stringsIn } from '#contracts';
import { COMMAND_HOOKS, HOOK_NAME } from '../../setup/command-hooks.js';
import { type Finding, problem } from '../finding.js';
import type { InstalledProgram, Project } from './coding-agent.js';
import { commandHookAgent, type SetUpProject } from './command-hooks.js';
import { withProbe } from './programs.js';
import { ancestorFolders, homeFolder, readSettingsFile, type SettingsFile } from './settings-files.js';

const SYSTEM_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/GeminiCli',
  win32: 'C:\\ProgramData\\gemini-cli',
};
const PROBE_SETTINGS = {
  security: { auth: { selectedType: 'gemini-api-key' } },
  privacy: { usageStatisticsEnabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
};

export const gemini = commandHookAgent({
  name: 'gemini',
  title: 'Gemini CLI',
  commands: ['gemini'],
  upgradeAdvice: 'Run: npm install -g @google/gemini-cli',
  tested: [{ oldest: '0.72.0', newest: '0.72.0' }],

  async inspectProgram(project, program) {
    const { root, dir, env } = project;
    if (root !== dir) {
      const detail = `Gemini CLI has no hooks when it starts here, since it does not read the settings in ${root}`;
      return { findings: [problem(detail, 'Start it there, or run here: hookline setup gemini')], isConfirmed: false };
    }
    const layers = readLayers(project);
    const findings = [...checkSwitches(layers), ...checkKeyReachesHook(layers, env)];
    const untrusted = problem(
      `Gemini CLI runs no hook of ${dir}, since it does not trust that folder`,
      'Start it there once and say that you trust the folder, or set GEMINI_CLI_TRUST_WORKSPACE=true. With --skip-trust it runs without them.',
    );
    const isConfirmed = program !== undefined && findings.length === 0 && (await probeGemini(program, project));
    return { findings, isConfirmed, untrusted: isTrusted(project, layers) ? undefined : untrusted };
  },
});

function userFolder(env: NodeJS.ProcessEnv): string {
  return join(env.GEMINI_CLI_HOME || homeFolder(env), '.gemini');
}

/** Later ones win. */
function readLayers({ env, hooksFile }: SetUpProject): SettingsFile[] {
  const systemFolder = SYSTEM_FOLDERS[process.platform] ?? '/etc/gemini-cli';
  const system = env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(systemFolder, 'settings.json');
  const defaults = env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(dirname(system), 'system-defaults.json');
  const files = [defaults, join(userFolder(env), 'settings.json'), hooksFile, system];
  return files.flatMap((file) => readSettingsFile(file) ?? []);
}

/** The layers that have this setting, the winning one first. */
function valuesOf(layers: SettingsFile[], name: string): { source: string; value: unknown }[] {
  const valueIn = (settings: JsonObject): unknown =>
    name.split('.').reduce<unknown>((parent, key) => asObject(parent)[key], settings);
  return layers
    .map(({ source, settings }) => ({ source, value: valueIn(settings) }))
    .filter(({ value }) => value !== undefined)
    .toReversed();
}

function checkSwitches(layers: SettingsFile[]): Finding[] {
  const [enabled] = valuesOf(layers, 'hooksConfig.enabled');
  if (enabled?.value === false) {
    return [problem(`no hook runs, since hooksConfig.enabled is false in ${enabled.source}`, 'Remove it.')];
  }
  return valuesOf(layers, 'hooksConfig.disabled')
    .filter(({ value }) => stringsIn(value).includes(HOOK_NAME))
    .map(({ source }) => problem(`"${HOOK_NAME}" is among hooksConfig.disabled in ${source}`, 'Remove that entry.'));
}

/** Gemini CLI can hide variables that look like secrets from its hooks. In GitHub Actions it always does. */
function checkKeyReachesHook(layers: SettingsFile[], env: NodeJS.ProcessEnv): Finding[] {
  const setting = 'security.environmentVariableRedaction';
  const isOn = valuesOf(layers, `${setting}.enabled`)[0]?.value === true || env.GITHUB_SHA || env.SURFACE === 'Github';
  const allowed = stringsIn(valuesOf(layers, `${setting}.allowed`)[0]?.value);
  if (!isOn || allowed.includes('HOOKLINE_API_KEY')) return [];
  return [
    problem(
      'Gemini CLI is denied everything, since it hides HOOKLINE_API_KEY from its hooks',
      `Add HOOKLINE_API_KEY, HOOKLINE_URL and HOOKLINE_USER_ID to ${setting}.allowed in its settings.`,
    ),
  ];
}

function isTrusted({ dir, env, hooksFile }: SetUpProject, layers: SettingsFile[]): boolean {
  if (env.GEMINI_RESTRICTED_MODE === 'true' || env.GEMINI_CLI_TRUST_WORKSPACE === 'false') return false;
  if (env.GEMINI_CLI_TRUST_WORKSPACE === 'true') return true;
  const outside = layers.filter(({ source }) => source !== hooksFile);
  if (valuesOf(outside, 'security.folderTrust.enabled')[0]?.value === false) return true;
  const file = env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(userFolder(env), 'trustedFolders.json');
  const folders = ancestorFolders(dir);
  const [longest] = Object.entries(readSettingsFile(file)?.settings ?? {})
    .filter(([path, level]) => {
      const folder = level === 'TRUST_PARENT' ? dirname(path) : path;
      return folders.includes(attempt(() => realpathSync.native(folder)) ?? folder);
    })
    .toSorted(([a], [b]) => b.length - a.length);
  return longest !== undefined && longest[1] !== 'DO_NOT_TRUST';
}

/** It has no command that lists its hooks. So it gets a prompt in an empty project, where a stand-in script denies it. */
function probeGemini({ file }: InstalledProgram, { env }: Project): Promise<boolean> {
  return withProbe(env, async (probe, home) => {
    const { script, settings, handlers } = COMMAND_HOOKS.gemini;
    const [cwd, proof] = [join(home, 'project'), join(home, 'loaded')];
    const standIn = `(await import('node:fs')).writeFileSync(${JSON.stringify(proof)}, ''); process.exit(1);`;
    const files = [
      [join(home, settings.path), JSON.stringify(PROBE_SETTINGS)],
      [join(cwd, settings.path), JSON.stringify({ hooks: { BeforeAgent: [{ hooks: [handlers.BeforeAgent] }] } })],
      [join(cwd, script.path), standIn],
    ] as const;
    for (const [path, text] of files) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
    }
    await probe(file, ['--prompt', 'hello'], {
      cwd,
      env: { GEMINI_API_KEY: 'none', GEMINI_CLI_TRUST_WORKSPACE: 'true' },
    });
    return existsSync(proof);
  });
}

import { existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { asArray, asObject, attempt, type JsonObject, stringsIn } from '#contracts';
import { COMMAND_HOOKS } from '../../setup/command-hooks.js';
import { type Finding, problem, warning } from '../finding.js';
import type { InstalledProgram } from './coding-agent.js';
import { commandHookAgent, type SetUpProject } from './command-hooks.js';
import { withProbe } from './programs.js';
import { ancestorFolders, homeFolder, parseSettings, readSettingsFile, type SettingsFile } from './settings-files.js';

/** Copilot CLI reads Claude Code's settings too. */
const PROJECT_SETTINGS = ['.github/copilot', '.claude'].flatMap((folder) => [
  `${folder}/settings.json`,
  `${folder}/settings.local.json`,
]);
const TRUST_VARIABLES = ['COPILOT_ALLOW_ALL', 'GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS'];

export const copilot = commandHookAgent({
  name: 'copilot',
  title: 'Copilot CLI',
  commands: ['copilot'],
  upgradeAdvice: 'Run: copilot update',
  tested: [{ oldest: '1.0.102', newest: '1.0.102' }],

  async inspectProgram(project, program) {
    const { root, dir, env, hooksFile } = project;
    const top = ancestorFolders(dir).find((folder) => existsSync(join(folder, '.git'))) ?? dir;
    if (top !== root) {
      const detail = `Copilot CLI has no hooks when it starts here, since it reads only those of ${top}`;
      return { findings: [problem(detail, 'Run there: hookline setup copilot')], isConfirmed: false };
    }
    const userFolder = env.COPILOT_HOME || join(homeFolder(env), '.copilot');
    const user = readFiles(['config.json', 'settings.json'].map((name) => join(userFolder, name)));
    const own = readFiles([...PROJECT_SETTINGS.map((path) => join(root, path)), hooksFile]);
    const off = switchedOff(own).map((source) =>
      problem(`no hook runs, since disableAllHooks is set in ${source}`, 'Remove it.'),
    );
    // Its help says that the user's setting covers a project's hooks too, but with -p they run.
    const findings = [
      ...off,
      ...switchedOff(user).map((source) =>
        warning(`its hooks may not run, since disableAllHooks is set in ${source}`, 'Remove it.'),
      ),
    ];
    const hooks = program && off.length === 0 ? await discoverHooks(program, project, user) : undefined;
    if (hooks) findings.push(...checkDiscoveredHooks(hooks, hooksFile));
    const untrusted = problem(
      `Copilot CLI runs no hook of ${root}, since it does not trust that folder`,
      'Start it there once and have it remember the folder, or set GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS=true for -p.',
    );
    return { findings, isConfirmed: hooks !== undefined, untrusted: isTrusted(project, user) ? undefined : untrusted };
  },
});

function readFiles(files: string[]): SettingsFile[] {
  return files.flatMap((file) => readSettingsFile(file) ?? []);
}

function switchedOff(files: SettingsFile[]): string[] {
  return files.filter(({ settings }) => settings.disableAllHooks === true).map(({ source }) => source);
}

function isTrusted({ dir, env }: SetUpProject, user: SettingsFile[]): boolean {
  if (TRUST_VARIABLES.some((name) => env[name] === 'true')) return true;
  return user
    .flatMap(({ settings }) => stringsIn(settings.trustedFolders ?? settings.trusted_folders))
    .some((folder) => ancestorFolders(dir).includes(attempt(() => realpathSync.native(folder)) ?? folder));
}

function checkDiscoveredHooks(hooks: JsonObject[], hooksFile: string): Finding[] {
  const { handlers, settings } = COMMAND_HOOKS.copilot;
  const running = hooks.filter(
    ({ source, enabled }) => enabled && String(source).replaceAll('\\', '/').endsWith(settings.path),
  );
  const off = Object.keys(handlers).filter((event) => !running.some(({ hookType }) => hookType === event));
  if (off.length === 0) return [];
  const advice = 'Look for disabledHooks in its settings, and for allowManagedHooksOnly in managed settings.';
  return [problem(`Copilot CLI does not run the hooks on ${off.join(', ')} in ${hooksFile}`, advice)];
}

/** Asks its server which hooks the project would have once it is trusted. That starts no session, and runs nothing. */
function discoverHooks(
  { file }: InstalledProgram,
  { dir, env }: SetUpProject,
  user: SettingsFile[],
): Promise<JsonObject[] | undefined> {
  return withProbe(env, async (probe, home) => {
    const folder = join(home, '.copilot');
    // The user's files are not copied, since they may hold a token.
    const disabledHooks = user.flatMap(({ settings }) => stringsIn(settings.disabledHooks));
    mkdirSync(folder);
    writeFileSync(join(folder, 'config.json'), JSON.stringify({ trustedFolders: [dir] }));
    writeFileSync(join(folder, 'settings.json'), JSON.stringify({ disabledHooks }));
    const call = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'hooks.discover', params: { projectPaths: [dir] } });
    const answerIn = (output: string): JsonObject | undefined =>
      output
        .split(/Content-Length: \d+\r\n\r\n/)
        .map((message) => parseSettings('', message).settings)
        .find(({ id, method }) => id === 1 && !method);
    const output = await probe(file, ['--server', '--stdio', '--no-auto-update'], {
      cwd: home,
      env: { COPILOT_OFFLINE: 'true', COPILOT_MODEL: 'none' },
      input: `Content-Length: ${Buffer.byteLength(call)}\r\n\r\n${call}`,
      isAnswered: (text) => answerIn(text) !== undefined,
    });
    const { hooks } = asObject(answerIn(output)?.result);
    return hooks === undefined ? undefined : asArray(hooks).map(asObject);
  });
}

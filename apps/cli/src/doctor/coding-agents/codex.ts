// Codex runs a project's hook only if the folder is trusted, and the hook's hash is in the user's config.toml. It is
// asked for both through its app server, which gets a copy of that file.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { asArray, asObject, attempt, type JsonObject, stringsIn } from '#contracts';
import { codexConfig, decidesOnTerminals, TERMINAL_SETTING } from '../../setup/codex-config.js';
import { COMMAND_HOOKS } from '../../setup/command-hooks.js';
import { type Finding, ok, problem, warning } from '../finding.js';
import type { InstalledProgram, Project } from './coding-agent.js';
import { commandHookAgent, type ProgramInspection, type SetUpProject } from './command-hooks.js';
import { withProbe } from './programs.js';
import { homeFolder, parseSettings, readTextFile } from './settings-files.js';

const { handlers, settings } = COMMAND_HOOKS.codex;
const COMMANDS = new Set(Object.values(handlers).flatMap(({ command, commandWindows }) => [command, commandWindows]));
const OFFLINE = ['-c', 'analytics.enabled=false', '-c', 'features.plugins=false'];
const TRUST_BY_HAND = 'Start Codex here, and trust them under /hooks.';

interface HookList {
  /** Hookline's only. */
  hooks: JsonObject[];
  warnings: string[];
}

export const codex = commandHookAgent({
  name: 'codex',
  title: 'Codex',
  commands: ['codex'],
  upgradeAdvice: 'Run: npm install -g @openai/codex',
  tested: [{ oldest: '0.177.4', newest: '0.177.4' }],
  trustHooks,
  async inspectProgram(project, program) {
    const inspection = await inspectHooks(project, program);
    return { ...inspection, findings: [...inspection.findings, ...checkTerminals(project)] };
  },
});

function checkTerminals({ root, env }: SetUpProject): Finding[] {
  const ownFile = join(root, codexConfig.path);
  const texts = [ownFile, userConfigFile(env)].map((file) => attempt(() => readTextFile(file)) ?? '');
  if (texts.some(decidesOnTerminals)) return [];
  const advice = `Add ${TERMINAL_SETTING} under [features] in ${ownFile}.`;
  return [warning('Codex runs no hook for the commands that its model types into a terminal', advice)];
}

async function inspectHooks(project: SetUpProject, program?: InstalledProgram): Promise<ProgramInspection> {
  const listed = program && (await listHooks(program, project));
  if (!program || !listed) {
    const unknown = warning(
      'Codex skips hooks that it does not trust, and did not say if it trusts these',
      TRUST_BY_HAND,
    );
    return { findings: [unknown], isConfirmed: false };
  }
  if (listed.hooks.length > 0) return { findings: checkListedHooks(listed, project), isConfirmed: true };
  const ifTrusted = (await listHooks(program, project, project.root)) ?? listed;
  const untrusted = problem(
    `Codex runs no hook of ${project.root}, since it does not trust that folder`,
    'Start Codex there once, and say that you trust the folder.',
  );
  if (ifTrusted.hooks.length > 0) return { findings: [], untrusted, isConfirmed: true };
  return { findings: checkListedHooks(ifTrusted, project), isConfirmed: false };
}

function checkListedHooks({ hooks, warnings }: HookList, { hooksFile, root, dir }: SetUpProject): Finding[] {
  if (hooks.length < Object.keys(handlers).length) {
    const cause = warnings.find((text) => text.includes(hooksFile));
    if (cause) return [problem(`Codex does not load all of Hookline's hooks: ${cause}`, 'Correct that file.')];
    const advice = 'Look for features.hooks = false in its config.toml, and for allow_managed_hooks_only.';
    const elsewhere = root === dir ? '' : ` Or start it in ${root}.`;
    return [problem(`Codex does not load the hooks in ${hooksFile}`, advice + elsewhere)];
  }
  const namesOf = (some: JsonObject[]): string => some.map(({ eventName }) => String(eventName)).join(', ');
  const [disabled, untrusted] = [hooks.filter(({ enabled }) => !enabled), hooks.filter(lacksTrust)];
  if (disabled[0]) {
    return [
      problem(`Hookline's hooks on ${namesOf(disabled)} are switched off`, 'Switch them on under /hooks in Codex.'),
    ];
  }
  if (!untrusted[0]) return [];
  return [
    problem(`Codex skips the hooks on ${namesOf(untrusted)}, which it does not trust`, 'Run: hookline setup codex'),
  ];
}

function lacksTrust({ trustStatus }: JsonObject): boolean {
  return trustStatus !== 'trusted' && trustStatus !== 'managed';
}

/** Trusts the hooks that setup has just written, and no others. Whether to trust the folder is left to the user. */
async function trustHooks(project: Project, program: InstalledProgram): Promise<Finding[]> {
  const listed = await listHooks(program, project, project.dir);
  const ownFile = join(project.dir, settings.path);
  const hooks = listed?.hooks.filter((hook) => hook.sourcePath === ownFile && lacksTrust(hook)) ?? [];
  if (hooks.length === 0) return [];
  const value = Object.fromEntries(hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]));
  const edits = [{ keyPath: 'hooks.state', mergeStrategy: 'upsert', value }];
  const { result, config } = await callCodex(program, project, { method: 'config/batchWrite', params: { edits } });
  if (result.status !== 'ok' || !config) return [];
  const file = userConfigFile(project.env);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, config, { mode: 0o600 });
  return [ok(`Marked Hookline's hooks as trusted in ${file}`)];
}

/** Undefined if Codex gives no answer. With `trustedFolder`, it lists them as if that folder were trusted. */
async function listHooks(
  program: InstalledProgram,
  project: Project,
  trustedFolder?: string,
): Promise<HookList | undefined> {
  const args = trustedFolder ? ['-c', `projects={${JSON.stringify(trustedFolder)}={trust_level="trusted"}}`] : [];
  const { result } = await callCodex(program, project, { method: 'hooks/list', params: { cwds: [project.dir] } }, args);
  const { hooks, warnings } = asObject(asArray(result.data)[0]);
  if (!Array.isArray(hooks)) return undefined;
  return { hooks: hooks.map(asObject).filter(({ command }) => COMMANDS.has(command)), warnings: stringsIn(warnings) };
}

function userConfigFile(env: NodeJS.ProcessEnv): string {
  return join(env.CODEX_HOME || join(homeFolder(env), '.codex'), 'config.toml');
}

/** One call to the app server. It starts no thread, and so no hook or MCP server. `config` is the copy, afterwards. */
function callCodex(
  { file }: InstalledProgram,
  { env }: Project,
  call: { method: string; params: object },
  args: string[] = [],
): Promise<{ result: JsonObject; config?: Buffer }> {
  return withProbe(env, async (probe, home) => {
    const [original, copy] = [userConfigFile(env), userConfigFile({ HOME: home, USERPROFILE: home })];
    mkdirSync(dirname(copy));
    if (existsSync(original)) writeFileSync(copy, readFileSync(original));
    const messages = [
      { id: 'start', method: 'initialize', params: { clientInfo: { name: 'hookline', version: '1' } } },
      { method: 'initialized' },
      { id: 'call', ...call },
    ];
    const answerIn = (output: string): JsonObject | undefined =>
      output
        .split('\n')
        .map((line) => parseSettings('', line).settings)
        .find(({ id }) => id === 'call');
    const output = await probe(file, [...OFFLINE, ...args, 'app-server'], {
      cwd: home,
      env: { CODEX_HOME: dirname(copy) },
      input: messages.map((message) => `${JSON.stringify(message)}\n`).join(''),
      isAnswered: (text) => answerIn(text) !== undefined,
    });
    return { result: asObject(answerIn(output)?.result), config: existsSync(copy) ? readFileSync(copy) : undefined };
  });
}

import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt, errorMessage } from '#contracts';
import { opencodePlugin } from '../../setup/opencode.js';
import { addressInScript, isCurrentScript } from '../../setup/script-file.js';
import { type Finding, problem, warning } from '../finding.js';
import {
  type CodingAgent,
  type Inspection,
  type InstalledProgram,
  majorVersion,
  type Project,
} from './coding-agent.js';
import { checkConfig, checkVariables, runningServiceVariables, configuredServiceVariables } from './opencode-config.js';
import { withProbe } from './programs.js';
import { ancestorFolders, isFile, parseSettings, readTextFile } from './settings-files.js';

const RUN_SETUP = 'Run: hookline setup opencode';
const RESTART = 'Run here: opencode service restart';
const PROBE_ENV = {
  OPENCODE_DISABLE_AUTOUPDATE: '1',
  OPENCODE_DISABLE_MODELS_FETCH: '1',
  OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
  npm_config_offline: 'true',
};
/** Commands that wait until plugins have started (`plugin list` does not), and a key of the JSON that each prints. */
const PROBES = {
  1: { args: ['debug', 'config'], key: 'plugin', config: {} },
  // Its provider plugins would look for model servers on this machine.
  2: {
    args: ['api', '--standalone', 'GET', '/api/integration'],
    key: 'data',
    config: { plugins: ['-opencode.provider.*'] },
  },
};

export const opencode: CodingAgent = {
  name: 'opencode',
  title: 'OpenCode',
  commands: ['opencode', 'opencode2'],
  minimum: { version: '1.3.3', shortcoming: 'fails while it loads the plugin' },
  upgradeAdvice: 'Run: opencode upgrade',
  tested: [
    { oldest: '1.19.5', newest: '1.19.5' },
    { oldest: '2.1.2', newest: '2.2.5' },
  ],

  isSetUp: (project) => findPluginFiles(project).length > 0,

  async inspect(project, program): Promise<Inspection> {
    const major = program?.version === undefined ? undefined : Math.min(Math.max(majorVersion(program.version), 1), 2);
    const env = major === 1 ? project.env : { ...project.env, ...configuredServiceVariables(project.env) };
    const files = findPluginFiles(project);
    const file = files[0]!;
    const findings = [
      ...files.flatMap((each) => checkPluginFile(each, major)),
      ...checkVariables(env, major),
      ...(major === 1
        ? checkInsideRepository(project, file)
        : [...checkConfig({ ...project, env }, file), ...checkService({ ...project, env }, file)]),
    ];
    const isWorthAsking = program && major && findings.length === 0;
    const hasLoaded = isWorthAsking ? await probeOpenCode(program, major === 1 ? 1 : 2, project, file) : undefined;
    if (hasLoaded === false) {
      findings.push(
        problem(
          `OpenCode ${program?.version} starts without loading ${file}`,
          'Upgrade Hookline and run setup again, or install a tested version of OpenCode.',
        ),
      );
    }
    if (files[1])
      findings.push(
        warning(
          `there is a second plugin in ${files[1]}`,
          'Keep one: OpenCode 1 runs both, and OpenCode 2 only the outer.',
        ),
      );
    const url = env.HOOKLINE_URL?.trim() || addressInScript(readPlugin(file));
    return { findings, isConfirmed: hasLoaded === true, urls: url ? [url] : [], key: env.HOOKLINE_API_KEY };
  },
};

/** OpenCode also loads the plugins of parent folders. */
function findPluginFiles({ dir }: Project): string[] {
  return ancestorFolders(dir)
    .map((folder) => join(folder, opencodePlugin.path))
    .filter(isFile);
}

function readPlugin(file: string): string {
  return attempt(() => readTextFile(file)) ?? '';
}

function checkPluginFile(file: string, major: number | undefined): Finding[] {
  let text: string;
  try {
    text = readTextFile(file) ?? '';
  } catch (error) {
    return [problem(`${file} cannot be read: ${errorMessage(error)}`, `Delete it. ${RUN_SETUP}`)];
  }
  if (!opencodePlugin.isHooklines(text))
    return [problem(`${file} is not Hookline's plugin`, `Rename it. ${RUN_SETUP}`)];
  if (isCurrentScript(opencodePlugin, text)) return [];
  if (major !== 1 && !/^export default /m.test(text)) {
    return [
      problem(`OpenCode 2 runs with every guard off, since it does not load the old plugin in ${file}`, RUN_SETUP),
    ];
  }
  return [problem(`the plugin was edited, or written by another version of Hookline: ${file}`, RUN_SETUP)];
}

/** OpenCode 1 looks no higher than the root of the Git repository. */
function checkInsideRepository({ dir }: Project, file: string): Finding[] {
  const root = ancestorFolders(dir).find((folder) => existsSync(join(folder, '.git')));
  if (!root || dirname(dirname(dirname(file))).length >= root.length) return [];
  return [
    problem(`OpenCode 1 does not load a plugin from above the repository ${root}`, `${RUN_SETUP} in that folder.`),
  ];
}

/** OpenCode 2 runs plugins in a background service, which keeps the variables of the shell that first started it. */
function checkService(project: Project, file: string): Finding[] {
  const env = runningServiceVariables(project.env);
  if (!env) return [];
  const defaults: NodeJS.ProcessEnv = { HOOKLINE_URL: addressInScript(readPlugin(file)) };
  const valueIn = (variables: NodeJS.ProcessEnv, name: string): string | undefined =>
    variables[name]?.trim().replace(/\/$/, '') || defaults[name];
  const changed = ['HOOKLINE_API_KEY', 'HOOKLINE_URL', 'HOOKLINE_USER_ID'].filter(
    (name) => valueIn(env, name) !== valueIn(project.env, name),
  );
  const isOff = (variables: NodeJS.ProcessEnv): boolean =>
    checkVariables(variables, 2).length > 0 || checkConfig({ ...project, env: variables }, file).length > 0;
  if (isOff(env) && !isOff(project.env)) {
    return [problem("OpenCode's background service was started with variables that switch the plugin off", RESTART)];
  }
  // A missing key is reported elsewhere. Advising a restart from such a shell would leave the service without one.
  if (changed.length === 0 || !project.env.HOOKLINE_API_KEY) return [];
  return [problem(`OpenCode's background service was not started with this shell's ${changed.join(' and ')}`, RESTART)];
}

/**
 * Starts OpenCode on a copy of the plugin in an empty project, since in the real one it would install packages and
 * start MCP servers. Undefined if it does not answer as OpenCode does.
 */
function probeOpenCode(
  { file }: InstalledProgram,
  major: 1 | 2,
  { env }: Project,
  pluginFile: string,
): Promise<boolean | undefined> {
  return withProbe(env, async (probe, home) => {
    const [cwd, proof] = [join(home, 'project'), join(home, 'loaded')];
    const copy = join(cwd, opencodePlugin.path);
    mkdirSync(dirname(copy), { recursive: true });
    writeFileSync(copy, readPlugin(pluginFile) + startMarkerCode(proof));
    const { args, key, config } = PROBES[major];
    const output = await probe(file, args, {
      cwd,
      env: { ...PROBE_ENV, OPENCODE_CONFIG_CONTENT: JSON.stringify(config) },
    });
    if (existsSync(proof)) return true;
    return key in parseSettings('', output).settings ? false : undefined;
  });
}

/** Code for the end of the plugin, which writes a file once OpenCode has started it without an error. */
function startMarkerCode(file: string): string {
  return `
import { writeFileSync as writeProof } from 'node:fs';
import probed from './hookline.js';
for (const name of ['server', 'setup']) {
  const start = probed[name];
  probed[name] = async (...args) => {
    const started = await start(...args);
    writeProof(${JSON.stringify(file)}, '');
    return started;
  };
}
`;
}

import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { ROUTE } from '../../setup/claude-code.js';
import {
  faultsInSettings,
  type Layer,
  mentionsHookline,
  ownHooksIn,
  readLayers,
  urlsOf,
  variableIn,
} from './claude-code-settings.js';
import { type CodingAgent, doubt, type Fault, guardOff, type Inspection, type Project } from './coding-agent.js';
import { withProbe } from './programs.js';
import { foldersUpFrom, listOf, objectOf, parseSettings, readSettingsFile, type Settings } from './settings-files.js';

/** `--bare` still reads the settings, but runs no hook, plugin or helper of theirs. With no prompt, no model is called. */
const PROBE_ARGS = [
  ...'-p --bare --no-session-persistence --strict-mcp-config --verbose'.split(' '),
  ...'--input-format stream-json --output-format stream-json'.split(' '),
];
const PROBE_ENV = {
  ANTHROPIC_API_KEY: 'none',
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  DISABLE_AUTOUPDATER: '1',
};
const QUESTIONS = ['get_hooks_listing', 'get_settings'];

/** What Claude Code says that it has loaded. */
interface Loaded {
  hooks: Settings[];
  errors: Settings[];
  /** Also those that come from the registry or from device management. */
  managed?: Settings;
}

export const claudeCode: CodingAgent = {
  name: 'claude-code',
  title: 'Claude Code',
  commands: ['claude'],
  minimum: {
    version: '2.1.295',
    lack: 'runs a tool when Hookline does not answer',
    advice: 'Run: claude update',
  },
  tested: [{ oldest: '2.1.295', newest: '2.1.358' }],

  isSetUp: (project) => readLayers(project).some(mentionsHookline) || setUpFolderAbove(project) !== undefined,

  async inspect(project, program): Promise<Inspection> {
    const files = readLayers(project);
    if (!files.some(mentionsHookline)) {
      const detail = `Claude Code has no hooks when it starts here, since it does not read the settings in ${setUpFolderAbove(project)}`;
      return {
        faults: [guardOff(detail, 'Start it there, or run here: hookline setup claude-code')],
        isConfirmed: false,
        urls: [],
      };
    }
    const loaded = program && (await askClaudeCode(program.file, project, files));
    const layers = withManaged(files, loaded?.managed);
    const faults = faultsInSettings(layers, project.env);
    if (loaded && !faults.some(({ status }) => status === 'problem')) faults.push(...notLoaded(layers, loaded));
    return {
      faults,
      isConfirmed: loaded !== undefined,
      urls: urlsOf(ownHooksIn(layers)).map((url) => url.slice(0, url.indexOf(ROUTE))),
      key: variableIn(layers, project.env, 'HOOKLINE_API_KEY'),
    };
  },
};

function setUpFolderAbove({ dir }: Project): string | undefined {
  return foldersUpFrom(dir).find((folder) => mentionsHookline(readSettingsFile(join(folder, '.claude/settings.json'))));
}

function withManaged(layers: Layer[], settings: Settings | undefined): Layer[] {
  if (!settings || layers.some(({ scope }) => scope === 'managed')) return layers;
  return [...layers, { scope: 'managed', place: 'the managed settings', text: '', settings }];
}

/** It is given copies of the settings files, so that it neither writes to the user's folders nor reads the project. */
function askClaudeCode(file: string, { env }: Project, layers: Layer[]): Promise<Loaded | undefined> {
  return withProbe(env, async (probe, home) => {
    const cwd = join(home, 'project');
    const copies = {
      user: join(home, '.claude/settings.json'),
      project: join(cwd, '.claude/settings.json'),
      local: join(cwd, '.claude/settings.local.json'),
    };
    for (const folder of [home, cwd]) mkdirSync(join(folder, '.claude'), { recursive: true });
    const originals = new Map<unknown, string>();
    for (const { scope, place, fault } of layers) {
      if (scope === 'managed' || fault) continue;
      copyFileSync(place, copies[scope]);
      originals.set(copies[scope], place);
    }
    const requests = QUESTIONS.map((subtype) => ({
      type: 'control_request',
      request_id: subtype,
      request: { subtype },
    }));
    const input = requests.map((request) => `${JSON.stringify(request)}\n`).join('');
    // On the command line, since the settings' own variables would win over those that it is started with.
    const overrides = JSON.stringify({ apiKeyHelper: '', env: { ...PROBE_ENV, CLAUDE_CODE_ENABLE_TELEMETRY: '0' } });
    const output = await probe(file, [...PROBE_ARGS, '--settings', overrides], { cwd, env: PROBE_ENV, input });
    const responses = output.split('\n').map((line) => objectOf(parseSettings('', line).settings.response));
    const [listing, settings] = QUESTIONS.map((id) =>
      objectOf(responses.find(({ request_id }) => request_id === id)?.response),
    );
    if (!Array.isArray(listing?.hooks)) return undefined;
    const managed = listOf(settings?.sources)
      .map(objectOf)
      .find(({ source }) => source === 'policySettings');
    return {
      hooks: listing.hooks.map(objectOf),
      errors: listOf(listing.errors)
        .map(objectOf)
        .map((error) => ({ ...error, file: originals.get(error.file) ?? error.file })),
      managed: managed && objectOf(managed.settings),
    };
  });
}

/** One setting of the wrong type makes Claude Code drop a whole file, and it skips events that it does not know. */
function notLoaded(layers: Layer[], { hooks, errors }: Loaded): Fault[] {
  const listed = hooks.filter(({ commandText }) => String(commandText).includes(ROUTE));
  const own = ownHooksIn(layers).filter(({ layer }) => layer.scope !== 'managed');
  const absent = own.filter(({ event }) => !listed.some((hook) => hook.event === event));
  if (!absent[0]) return [];
  const { place } = absent[0].layer;
  if (absent.every(({ event }) => event === 'PreSkillShellCommand')) {
    return [doubt("this version runs the commands in a skill's text with no hook", 'Run: claude update')];
  }
  const error = errors.find(({ file }) => file === place);
  const cause = error ? `: ${String(error.path)}: ${String(error.message)}` : '';
  return [
    guardOff(
      `Claude Code does not load the hooks in ${place}${cause}`,
      error ? 'Correct that setting.' : 'See why with /hooks in Claude Code.',
    ),
  ];
}

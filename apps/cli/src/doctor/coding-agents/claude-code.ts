import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { asArray, asObject, type JsonObject } from '#contracts';
import { ROUTE } from '../../setup/claude-code.js';
import { type Finding, hasProblem, problem, warning } from '../finding.js';
import {
  checkSettings,
  findHooklineHooks,
  hookUrls,
  mentionsHookline,
  readLayers,
  resolveVariable,
  type SettingsLayer,
} from './claude-code-settings.js';
import type { CodingAgent, Inspection, Project } from './coding-agent.js';
import { withProbe } from './programs.js';
import { ancestorFolders, parseSettings, readSettingsFile } from './settings-files.js';

/** `--bare` reads the settings, but runs no hook, plugin or helper. With no prompt, no model is called. */
const PROBE_ARGS = [
  ...'-p --bare --no-session-persistence --strict-mcp-config --verbose'.split(' '),
  ...'--input-format stream-json --output-format stream-json'.split(' '),
];
const PROBE_ENV = {
  ANTHROPIC_API_KEY: 'none',
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  DISABLE_AUTOUPDATER: '1',
};
const CONTROL_REQUESTS = ['get_hooks_listing', 'get_settings'];

/** What Claude Code says that it has loaded. */
interface LoadedSettings {
  hooks: JsonObject[];
  errors: JsonObject[];
  /** The managed settings, including those from the Windows registry or from device management. */
  managed?: JsonObject;
}

export const claudeCode: CodingAgent = {
  name: 'claude-code',
  title: 'Claude Code',
  commands: ['claude'],
  minimum: {
    version: '2.1.295',
    shortcoming: 'runs a tool when Hookline does not answer',
  },
  upgradeAdvice: 'Run: claude update',
  tested: [{ oldest: '2.1.295', newest: '2.1.358' }],

  isSetUp: (project) => readLayers(project).some(mentionsHookline) || findSetUpAncestor(project) !== undefined,

  async inspect(project, program): Promise<Inspection> {
    const files = readLayers(project);
    if (!files.some(mentionsHookline)) {
      const detail = `Claude Code has no hooks when it starts here, since it does not read the settings in ${findSetUpAncestor(project)}`;
      return {
        findings: [problem(detail, 'Start it there, or run here: hookline setup claude-code')],
        isConfirmed: false,
        urls: [],
      };
    }
    const loaded = program && (await probeClaudeCode(program.file, project, files));
    const layers = addManagedLayer(files, loaded?.managed);
    const findings = checkSettings(layers, project.env);
    if (loaded && !hasProblem(findings)) findings.push(...checkLoadedHooks(layers, loaded));
    return {
      findings,
      isConfirmed: loaded !== undefined,
      urls: hookUrls(findHooklineHooks(layers)).map((url) => url.slice(0, url.indexOf(ROUTE))),
      key: resolveVariable(layers, project.env, 'HOOKLINE_API_KEY'),
    };
  },
};

function findSetUpAncestor({ dir }: Project): string | undefined {
  return ancestorFolders(dir).find((folder) =>
    mentionsHookline(readSettingsFile(join(folder, '.claude/settings.json'))),
  );
}

function addManagedLayer(layers: SettingsLayer[], settings: JsonObject | undefined): SettingsLayer[] {
  if (!settings || layers.some(({ scope }) => scope === 'managed')) return layers;
  return [...layers, { scope: 'managed', source: 'the managed settings', text: '', settings }];
}

/**
 * Starts Claude Code and asks what it has loaded. It runs on copies of the settings files, so that it neither writes to
 * the user's folders nor reads the project.
 */
function probeClaudeCode(file: string, { env }: Project, layers: SettingsLayer[]): Promise<LoadedSettings | undefined> {
  return withProbe(env, async (probe, home) => {
    const cwd = join(home, 'project');
    const copies = {
      user: join(home, '.claude/settings.json'),
      project: join(cwd, '.claude/settings.json'),
      local: join(cwd, '.claude/settings.local.json'),
    };
    for (const folder of [home, cwd]) mkdirSync(join(folder, '.claude'), { recursive: true });
    const originals = new Map<unknown, string>();
    for (const { scope, source, error } of layers) {
      if (scope === 'managed' || error) continue;
      copyFileSync(source, copies[scope]);
      originals.set(copies[scope], source);
    }
    const requests = CONTROL_REQUESTS.map((subtype) => ({
      type: 'control_request',
      request_id: subtype,
      request: { subtype },
    }));
    const input = requests.map((request) => `${JSON.stringify(request)}\n`).join('');
    // Passed on the command line, because variables in the settings files override the process's environment.
    const overrides = JSON.stringify({ apiKeyHelper: '', env: { ...PROBE_ENV, CLAUDE_CODE_ENABLE_TELEMETRY: '0' } });
    const output = await probe(file, [...PROBE_ARGS, '--settings', overrides], { cwd, env: PROBE_ENV, input });
    const responses = output.split('\n').map((line) => asObject(parseSettings('', line).settings.response));
    const [listing, settings] = CONTROL_REQUESTS.map((id) =>
      asObject(responses.find(({ request_id }) => request_id === id)?.response),
    );
    if (!Array.isArray(listing?.hooks)) return undefined;
    const managed = asArray(settings?.sources)
      .map(asObject)
      .find(({ source }) => source === 'policySettings');
    return {
      hooks: listing.hooks.map(asObject),
      errors: asArray(listing.errors)
        .map(asObject)
        .map((error) => ({ ...error, file: originals.get(error.file) ?? error.file })),
      managed: managed && asObject(managed.settings),
    };
  });
}

/** One setting of the wrong type makes Claude Code drop a whole file, and it skips events that it does not know. */
function checkLoadedHooks(layers: SettingsLayer[], { hooks, errors }: LoadedSettings): Finding[] {
  const listed = hooks.filter(({ commandText }) => String(commandText).includes(ROUTE));
  const own = findHooklineHooks(layers).filter(({ layer }) => layer.scope !== 'managed');
  const absent = own.filter(({ event }) => !listed.some((hook) => hook.event === event));
  if (!absent[0]) return [];
  const { source } = absent[0].layer;
  if (absent.every(({ event }) => event === 'PreSkillShellCommand')) {
    return [warning("this version runs the commands in a skill's text with no hook", 'Run: claude update')];
  }
  const error = errors.find(({ file }) => file === source);
  const cause = error ? `: ${String(error.path)}: ${String(error.message)}` : '';
  return [
    problem(
      `Claude Code does not load the hooks in ${source}${cause}`,
      error ? 'Correct that setting.' : 'See why with /hooks in Claude Code.',
    ),
  ];
}

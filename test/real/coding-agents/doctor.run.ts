import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import { describeWith } from '../needs.js';
import { newProject, type ProgramName, PROGRAMS } from './programs.js';

const gateway = useGateway();
const [SETTINGS, PLUGIN] = ['.claude/settings.json', '.opencode/plugins/hookline.js'];
const USER = '~/.claude/settings.json';

interface Case {
  /** What doctor says, if the hooks are off. */
  says?: string;
  /** An object is written, and a function changes the text that is there. */
  files?: Record<string, object | ((text: string) => string)>;
  env?: object;
  folder?: string;
}

const [CODEX, GEMINI] = ['~/.codex/config.toml', '~/.gemini/settings.json'];
const withSetting = (setting: object) => (text: string) => JSON.stringify({ ...JSON.parse(text), ...setting });
const denial = { action: 'plugin.use', resource: '*', effect: 'deny' };
const CASES: Record<ProgramName, Record<string, Case>> = {
  'Claude Code': {
    "the user's disableAllHooks": { says: 'disableAllHooks', files: { [USER]: { disableAllHooks: true } } },
    'an empty list of URLs': { says: 'allowedHttpHookUrls', files: { [USER]: { allowedHttpHookUrls: [] } } },
    'a list with its host': { files: { [USER]: { allowedHttpHookUrls: ['http://127.0.0.1:*'] } } },
    'a list of variables without the key': {
      says: 'httpHookAllowedEnvVars',
      files: { [USER]: { httpHookAllowedEnvVars: [] } },
    },
    "the user's allowManagedHooksOnly": { files: { [USER]: { allowManagedHooksOnly: true } } },
    'a setting of the wrong type': {
      says: 'model: Expected string',
      files: { [SETTINGS]: (text) => text.replace('{', '{"model":5,') },
    },
    'a comment': { says: 'comment', files: { [SETTINGS]: (text) => `// Ours\n${text}` } },
    'safe mode': { says: 'CLAUDE_CODE_SAFE_MODE', env: { CLAUDE_CODE_SAFE_MODE: '1' } },
    'a folder below the project': { says: 'when it starts here', folder: 'src' },
  },
  'OpenCode 1': {
    'pure mode': { says: 'OPENCODE_PURE', env: { OPENCODE_PURE: '1' } },
    'no project configuration': { says: 'PROJECT_CONFIG', env: { OPENCODE_DISABLE_PROJECT_CONFIG: '1' } },
    'a folder below the project': { folder: 'src' },
  },
  'OpenCode 2': {
    'a plugin with no default export': {
      says: 'every guard off',
      files: { [PLUGIN]: (text) => text.replace(/^export default .*/m, '') },
    },
    'its removal': { says: '-hookline', files: { 'opencode.json': { plugins: ['-hookline'] } } },
    "its removal under version 1's key": { says: '-hookline', files: { 'opencode.json': { plugin: ['-hookline'] } } },
    'its removal and return': {
      files: {
        '~/.config/opencode/opencode.json': { plugins: ['-hookline'] },
        'opencode.json': { plugins: ['hookline'] },
      },
    },
    'a policy': { says: 'policy', files: { 'opencode.json': { policies: [denial] } } },
    'no project configuration': { says: 'PROJECT_DISABLE', env: { OPENCODE_CONFIG_PROJECT_DISABLE: '1' } },
    'a folder below the project': { folder: 'src' },
  },
  Codex: {
    'hooks that it was not told to trust': {
      says: 'does not trust',
      files: { [CODEX]: (text) => text.replaceAll('sha256:', 'sha256:0') },
    },
    'a folder that it does not trust': {
      says: 'trust that folder',
      files: { [CODEX]: (text) => text.replace('"trusted"', '"untrusted"') },
    },
    'hooks switched off': { says: 'features.hooks', files: { [CODEX]: (text) => `features.hooks = false\n${text}` } },
    'a byte order mark': { says: 'byte order mark', files: { '.codex/hooks.json': (text) => `\uFEFF${text}` } },
    'an unknown setting': {
      says: 'does not load',
      files: { '.codex/hooks.json': (text) => text.replace('{', '{"a":1,') },
    },
    'a folder below the repository': { folder: 'src', files: { '.git/HEAD': {} } },
    'a folder below a project that is no repository': { says: 'does not load', folder: 'src' },
  },
  'Gemini CLI': {
    'hooks switched off': {
      says: 'hooksConfig.enabled',
      files: { [GEMINI]: withSetting({ hooksConfig: { enabled: false } }) },
    },
    'its hook switched off': {
      says: 'hooksConfig.disabled',
      files: { [GEMINI]: withSetting({ hooksConfig: { disabled: ['hookline'] } }) },
    },
    'a folder that it does not trust': { says: 'trust that folder', files: { '~/.gemini/trustedFolders.json': {} } },
    'GitHub Actions': { says: 'hides HOOKLINE_API_KEY', env: { GITHUB_SHA: '1' } },
    'GitHub Actions, with the key allowed': {
      env: { GITHUB_SHA: '1' },
      files: {
        '.gemini/settings.json': withSetting({
          security: { environmentVariableRedaction: { allowed: ['HOOKLINE_API_KEY'] } },
        }),
      },
    },
    'a comment': { files: { '.gemini/settings.json': (text) => `// Ours\n${text}` } },
    'a folder below the project': { says: 'when it starts here', folder: 'src' },
  },
  'Copilot CLI': {
    "the user's disableAllHooks": { files: { '~/.copilot/settings.json': { disableAllHooks: true } } },
    "Claude Code's disableAllHooks": { says: 'disableAllHooks', files: { [SETTINGS]: { disableAllHooks: true } } },
    'a folder that it does not trust': { says: 'trust that folder', files: { '~/.copilot/config.json': {} } },
    'a comment': { says: 'comment', files: { '.github/hooks/hookline.json': (text) => `// Ours\n${text}` } },
    'a folder below a project that is no repository': { says: 'when it starts here', folder: 'src' },
  },
};

for (const name of Object.keys(PROGRAMS) as ProgramName[]) {
  describeWith(`doctor and ${name}`, { bin: PROGRAMS[name].need }, ({ bin }) => {
    async function guarded() {
      const tenant = await gateway.addTenant();
      await tenant.addHook({ kind: 'rule', events: ['tool.pre_execute'], config: { verdict: 'block' } });
      const project = await newProject(name, bin, {
        url: gateway.url,
        apiKey: tenant.apiKey,
        steps: ['touch ran.marker'],
      });
      const types = async () => (await tenant.request('GET', '/v1/events')).body.items.map(({ type }: any) => type);
      return { ...project, types };
    }

    test('confirms that the hooks load, with no event, no model call and no command of the project', async () => {
      const project = await guarded();
      const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: `touch "${project.dir}/hook.marker"` }] }] };
      project.write('.claude/settings.local.json', { hooks, apiKeyHelper: `touch "${project.dir}/helper.marker"` });
      project.write('opencode.json', {
        mcp: { a: { type: 'local', command: ['touch', `${project.dir}/mcp.marker`] } },
      });
      // OpenCode makes its folders when it is first started, even to give its version.
      await project.run(['--version']);
      // Gemini CLI leaves a temporary file behind each time that it gives it.
      const homeFiles = () =>
        readdirSync(project.home, { recursive: true }).filter((file) => !String(file).endsWith('.tmp'));
      const before = homeFiles();
      const { code, output } = await project.hookline(['doctor']);
      const setup = await project.hookline(['setup', PROGRAMS[name].target]);
      expect(setup).toEqual({ code: 0, output: expect.stringContaining("loads Hookline's hooks") });
      expect([code, output]).toEqual([0, expect.stringContaining("loads Hookline's hooks")]);
      expect([await project.types(), project.model.shown(), project.markers()]).toEqual([[], '[]', []]);
      expect(homeFiles()).toEqual(before);
    });

    test.each(Object.entries(CASES[name]))(
      'fails exactly if the hooks are off, under %s',
      async (_, { says, files, env, folder = '' }) => {
        const project = await guarded();
        for (const [path, change] of Object.entries(files ?? {})) {
          project.write(path, typeof change === 'function' ? change(project.read(path)) : change);
        }
        const cwd = join(project.dir, folder);
        mkdirSync(cwd, { recursive: true });
        const doctor = await project.hookline(['doctor'], env, cwd);
        await project.prompt('Go', env, cwd);
        const isGuarded = (await project.types()).includes('tool.pre_execute') && !existsSync(join(cwd, 'ran.marker'));
        expect([isGuarded, doctor]).toEqual([
          !says,
          { code: says ? 1 : 0, output: expect.stringContaining(says ?? 'loads') },
        ]);
      },
    );
  });
}

import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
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
      const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: `touch ${project.dir}/hook.marker` }] }] };
      project.write('.claude/settings.local.json', { hooks, apiKeyHelper: `touch ${project.dir}/helper.marker` });
      project.write('opencode.json', {
        mcp: { a: { type: 'local', command: ['touch', `${project.dir}/mcp.marker`] } },
      });
      // OpenCode makes its folders when it is first started, even to give its version.
      await project.run(['--version']);
      const before = readdirSync(project.home, { recursive: true });
      const { code, output } = await project.hookline(['doctor']);
      const setup = await project.hookline(['setup', PROGRAMS[name].target]);
      expect(setup).toEqual({ code: 0, output: expect.stringContaining("loads Hookline's hooks") });
      expect([code, output]).toEqual([0, expect.stringContaining("loads Hookline's hooks")]);
      expect([await project.types(), project.model.shown(), project.markers()]).toEqual([[], '[]', []]);
      expect(readdirSync(project.home, { recursive: true })).toEqual(before);
    });

    test.each(Object.entries(CASES[name]))(
      'fails exactly if the hooks are off, under %s',
      async (_, { says, files, env, folder = '' }) => {
        const project = await guarded();
        for (const [path, change] of Object.entries(files ?? {})) {
          project.write(
            path,
            typeof change === 'function' ? change(readFileSync(join(project.dir, path), 'utf8')) : change,
          );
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

import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { developerMachine } from '../../support/coding-agent-stand-in.js';
import { useGateway } from '../../support/gateway.js';
import { startHookline, startProcess } from '../../support/processes.js';

const gateway = useGateway();
const PLUGIN = '.opencode/plugins/hookline.js';
/** The shape of the plugin that release 0.1.0 wrote. */
const OLD_PLUGIN = "// Hookline's plugin for OpenCode.\nexport async function HooklinePlugin() {}\n";

/** A machine that has only an address and a key with the scope adapter. */
async function developer() {
  const tenant = await gateway.addTenant();
  await tenant.addHook({ kind: 'rule', events: ['tool.pre_execute'], config: { verdict: 'block' } });
  const keyWith = async (scope: string) =>
    (await tenant.request('POST', '/v1/keys', { name: scope, scopes: [scope] })).body.apiKey;
  const machine = developerMachine();
  const env = {
    ...machine.env,
    HOOKLINE_URL: gateway.url,
    HOOKLINE_API_KEY: await keyWith('adapter'),
    HOOKLINE_USER_ID: 'ann',
  };
  async function hookline(args: string, more: object = {}) {
    const run = startHookline({ args: args.split(' '), env: { ...env, ...more }, cwd: machine.dir });
    return [(await run.exited).code, run.output()] as const;
  }
  return { ...machine, tenant, keyWith, hookline, apiKey: env.HOOKLINE_API_KEY };
}

const failing = (code: number, pattern: RegExp) => [code, expect.stringMatching(pattern)];

describe.skipIf(process.platform === 'win32')('setup and doctor', () => {
  test('say that OpenCode 2 does not load an old plugin, and that setup cures it for both versions', async () => {
    const { install, write, hookline, tenant } = await developer();
    install('opencode', '1.19.5');
    install('opencode2', '2.2.5');
    install('claude', '2.1.358');
    write(PLUGIN, OLD_PLUGIN);
    expect(await hookline('doctor')).toEqual(
      failing(1, /problem +opencode +OpenCode 2 runs with every guard off.*\n +→ Run: hookline setup opencode/),
    );
    expect(await hookline('setup opencode')).toEqual([
      0,
      expect.stringMatching(/1\.19\.5 loads Hookline's hooks.\n.*2\.2\.5 loads/),
    ]);
    const [code, output] = await hookline('doctor');
    expect(output).not.toMatch(/warning|problem/);
    expect(output).toMatch(/skipped +claude-code +Claude Code has no Hookline hooks/);
    expect([code, output]).toEqual([0, expect.stringContaining('takes its key')]);
    expect((await tenant.request('GET', '/v1/events')).body.items).toEqual([]);
  });

  test('fail for a plugin that was edited, is switched off, or is not loaded', async () => {
    const { install, write, hookline, dir } = await developer();
    install('opencode', '3.0.0');
    expect(await hookline('setup opencode')).toEqual(failing(1, /3\.0\.0 is newer than.*\n.*starts without loading/));
    install('opencode', '1.2.27');
    expect(await hookline('setup opencode')).toEqual(failing(1, /1\.2\.27 is too old/));
    install('opencode', '1.19.5', { mute: true });
    expect(await hookline('doctor', { OPENCODE_PURE: '1' })).toEqual(failing(1, /since OPENCODE_PURE is set/));
    install('opencode', '2.2.5', { mute: true });
    const plugin = readFileSync(join(dir, PLUGIN), 'utf8');
    write(PLUGIN, plugin.replaceAll('\n', '\r\n'));
    expect(await hookline('doctor')).toEqual([0, expect.stringContaining('did not say whether it loads them')]);
    write(PLUGIN, plugin.replace('execute.before', 'execute.never'));
    expect(await hookline('doctor')).toEqual(failing(1, /the plugin was edited/));
    write('opencode.json', { plugins: ['-hookline'] });
    expect(await hookline('setup opencode')).toEqual(
      failing(1, /^hookline: the plugin is switched off by "-hookline".* Remove that entry\.$/m),
    );
  });

  test.skipIf(process.platform !== 'linux')("fail while OpenCode's background service has another key", async () => {
    const { hookline, write, apiKey } = await developer();
    await hookline('setup opencode');
    const args = ['-e', 'console.log("up"); setInterval(() => {}, 1000)', '--', '--service'];
    const service = startProcess(process.execPath, args, {
      env: { HOOKLINE_API_KEY: apiKey, HOOKLINE_USER_ID: 'ann' },
    });
    onTestFinished(async () => void (await service.kill()));
    await service.printed(/up/);
    write('~/.local/state/opencode/service.json', { pid: service.pid });
    expect((await hookline('doctor'))[0]).toBe(0);
    write('~/.config/opencode/service.json', { env: { HOOKLINE_API_KEY: (await gateway.addTenant()).apiKey } });
    expect(await hookline('doctor')).toEqual(
      failing(1, /not started with this shell's HOOKLINE_API_KEY\n.*opencode service restart/),
    );
  });

  test('fail for a key that is unset, refused or not for adapters, and for a tenant whose hooks are off', async () => {
    const { hookline, keyWith, tenant, write } = await developer();
    await hookline('setup claude-code');
    const keys = ['', 'hl_unknown', await keyWith('read'), gateway.adminKey];
    const results = await Promise.all(keys.map((key) => hookline('doctor', { HOOKLINE_API_KEY: key })));
    expect(results).toEqual(
      [/is not set/, /was refused/, /scope.*adapter/, /admin key/].map(({ source }) =>
        failing(2, new RegExp(`problem +claude-code .*${source}`)),
      ),
    );
    await tenant.request('PATCH', '/v1/settings', { hooksEnabled: false });
    expect(await hookline('doctor')).toEqual(failing(1, /hooks are switched off/));
    write('.claude/settings.local.json', { env: { HOOKLINE_API_KEY: 'hl_unknown' } });
    expect(await hookline('doctor')).toEqual(failing(2, /was refused/));
  });

  test('fail for an address that does not answer, and send no key to one that only the project names', async () => {
    const { hookline } = await developer();
    let isReady = false;
    const seen: (string | undefined)[] = [];
    const other = createServer((request, response) => {
      seen.push(request.headers.authorization);
      return isReady ? response.end('{"status":"ok"}') : response.destroy();
    });
    await once(other.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void other.close());
    await hookline(`setup claude-code --url http://127.0.0.1:${(other.address() as AddressInfo).port}`);
    expect(await hookline('doctor')).toEqual(failing(3, /Claude Code cannot reach Hookline: no answer from/));
    isReady = true;
    expect(await hookline('doctor')).toEqual([0, expect.stringContaining('not to the Hookline that was checked')]);
    expect(seen).toEqual([undefined, undefined]);
  });
});

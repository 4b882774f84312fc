import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { scratchFolder } from './scratch.js';

/** Starts each plugin of the project as its major version does, and prints what its probe command prints. */
const OPENCODE = `
const plugin = (await import(process.cwd() + '/.opencode/plugins/hookline.js')).default;
const domain = { hook: async () => {} };
if (version[0] === '1') await plugin.server({ directory: process.cwd() });
if (version[0] === '2') await plugin?.setup({ location: { directory: process.cwd() }, tool: domain, session: domain });
console.log(JSON.stringify(version[0] === '1' ? { plugin: [] } : { data: [] }));`;

/** Lists the project's hooks. One setting of the wrong type makes it drop the file. */
const CLAUDE = `
const file = process.cwd() + '/.claude/settings.json';
const { hooks, model = '' } = JSON.parse((await import('node:fs')).readFileSync(file, 'utf8'));
const listed = Object.entries(hooks).flatMap(([event, groups]) =>
  groups.flatMap((group) => group.hooks.map((hook) => ({ event, commandText: hook.url ?? hook.command }))));
const errors = [{ file, path: 'model', message: 'Expected string' }];
const response = typeof model === 'string' ? { hooks: listed } : { hooks: [], errors };
console.log(JSON.stringify({ type: 'control_response', response: { request_id: 'get_hooks_listing', response } }));`;

/** A project, a home folder, and a PATH that has only the coding agents that a test installs. */
export function developerMachine() {
  const root = realpathSync(scratchFolder('machine'));
  const [dir, home, bin] = [join(root, 'project'), join(root, 'home'), join(root, 'bin')];
  for (const folder of [dir, home, bin]) mkdirSync(folder);

  /** A path is within the project, or starts with `~/`. */
  function write(path: string, content: string | Buffer | object, mode?: number): string {
    const file = path.startsWith('~/') ? join(home, path.slice(2)) : join(dir, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content), {
      mode,
    });
    return file;
  }

  /** One that is `mute` prints its version whatever it is asked. */
  function install(command: 'claude' | 'opencode' | 'opencode2', version: string, { mute = false } = {}): void {
    const said =
      command === 'claude' ? `${version} (Claude Code)` : version[0] === '1' ? version : `opencode v${version}`;
    const script = `#!${process.execPath}
const version = ${JSON.stringify(version)};
if (${mute} || process.argv[2] === '--version') console.log(${JSON.stringify(said)});
else void (async () => {${command === 'claude' ? CLAUDE : OPENCODE}})();`;
    write(`../bin/${command}`, script, 0o755);
  }

  write('../package.json', { type: 'module' });
  return { dir, home, bin, env: { HOME: home, PATH: bin }, write, install };
}

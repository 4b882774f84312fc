import { readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { startProcess } from '../../support/processes.js';
import { scratchFolder } from '../../support/scratch.js';

/**
 * Neither program has a setting for its address, and each would listen on all interfaces. It is not `listen` that is
 * wrapped: with an address that binds a moment later, and the suite reads its port at once.
 */
const ON_LOOPBACK = `import { Server } from 'node:net';
  const bind = Server.prototype._listen2;
  Server.prototype._listen2 = function (address, port, family, ...rest) {
    return bind.call(this, '127.0.0.1', port, 4, ...rest);
  };`;

/** Runs the script of an npm package, on loopback and with none of this process's environment. */
export function startScript(node: string, script: string, args: string[], env: NodeJS.ProcessEnv = {}) {
  const preload = `data:text/javascript,${encodeURIComponent(ON_LOOPBACK)}`;
  const home = scratchFolder('home');
  return startProcess(node, ['--import', preload, script, ...args], { cwd: home, env: { HOME: home, ...env } });
}

/** Of the package whose `dist` holds this script. */
export function versionOf(script: string): string {
  const { name, version } = JSON.parse(readFileSync(join(dirname(realpathSync(script)), '../package.json'), 'utf8'));
  return `${name} ${version}`;
}

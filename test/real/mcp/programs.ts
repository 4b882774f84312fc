import { readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { startProcess } from '../../support/processes.js';
import { scratchFolder } from '../../support/scratch.js';

export const JITI = fileURLToPath(new URL('../../../node_modules/jiti/lib/jiti-cli.mjs', import.meta.url));

export const CONFORMANCE = {
  script: {
    variable: 'MCP_CONFORMANCE',
    command: 'conformance',
    // Versions before 0.2 have no scenarios for revision 2026-07-28.
    install: 'npm install -g @modelcontextprotocol/conformance@0.2.0-alpha.12',
  },
  node: {
    variable: 'MCP_CONFORMANCE_NODE',
    command: parseInt(process.versions.node, 10) >= 22 ? 'node' : undefined,
    install: 'Node 22 or later, which the suite itself needs',
  },
};

export const EVERYTHING = {
  script: {
    variable: 'MCP_EVERYTHING',
    command: 'mcp-server-everything',
    install: 'npm install -g @modelcontextprotocol/server-everything',
  },
};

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

import { type Command, InvalidArgumentError } from 'commander';
import type { McpOptions } from '../mcp/wrap-server.js';
import { apiCommand, customerOption, examplesHelp } from './options.js';

export function mcpCommand(): Command {
  return apiCommand('mcp')
    .description('run a local MCP server, with its calls and results passing the hooks')
    .usage('[options] -- <command...>')
    .showHelpAfterError("(put -- before the server's command, so that its options stay its own)")
    .argument('<command...>', "the server's program and its arguments")
    .option('--name <name>', "the server's name: hooks see its tools as <name>__<tool>", parseServerName, 'local')
    .option('--session <key>', 'the session of the events; by default, a new one at each start')
    .option('--user <id>', 'becomes metadata.userId')
    .addOption(customerOption('whose session and user they are'))
    .addHelpText('after', examplesHelp('hookline mcp --name files -- npx @modelcontextprotocol/server-filesystem .'))
    .action(async (command: string[], options: McpOptions) =>
      (await import('../mcp/wrap-server.js')).wrapServer(command, options),
    );
}

function parseServerName(typed: string): string {
  if (/^[\w.-]{1,64}$/.test(typed)) return typed;
  throw new InvalidArgumentError('Give up to 64 letters, digits, ".", "_" and "-".');
}

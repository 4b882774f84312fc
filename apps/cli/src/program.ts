import { Command } from 'commander';
import { reportError, version } from '#contracts/command';
import { desktopCommand } from '../../desktop-agent/src/command.js';
import { runCommand, setupCommand } from './commands/agents.js';
import { customersCommand } from './commands/customers.js';
import { backupCommand, migrateCommand, restoreCommand, rotateKeyCommand } from './commands/database.js';
import { deliveriesCommand } from './commands/deliveries.js';
import { eventTypesCommand } from './commands/event-types.js';
import { eraseCommand, listenCommand, sendCommand, tailCommand } from './commands/events.js';
import { hooksCommand } from './commands/hooks.js';
import { applyCommand, exportCommand } from './commands/manifest.js';
import { mcpCommand } from './commands/mcp.js';
import { demoCommand, doctorCommand, openCommand, startCommand } from './commands/server.js';

const program = new Command('hookline')
  .description('A self-hosted, multi-tenant hook gateway for bots and AI agents')
  .version(version())
  .addCommand(setupCommand())
  .addCommand(startCommand())
  .addCommand(openCommand())
  .addCommand(demoCommand())
  .addCommand(sendCommand())
  .addCommand(tailCommand())
  .addCommand(listenCommand())
  .addCommand(hooksCommand())
  .addCommand(deliveriesCommand())
  .addCommand(customersCommand())
  .addCommand(eventTypesCommand())
  .addCommand(eraseCommand())
  .addCommand(doctorCommand())
  .addCommand(runCommand())
  .addCommand(mcpCommand())
  .addCommand(desktopCommand('desktop'))
  .addCommand(applyCommand())
  .addCommand(exportCommand())
  .addCommand(migrateCommand())
  .addCommand(backupCommand())
  .addCommand(restoreCommand())
  .addCommand(rotateKeyCommand());

export function runProgram(args = process.argv.slice(2)): Promise<unknown> {
  return program.parseAsync(args, { from: 'user' }).catch(reportError);
}

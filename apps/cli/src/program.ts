import { Command } from 'commander';
import { desktopCommand } from '../../desktop-agent/src/command.js';
import { applyCommand } from './commands/apply.js';
import { backupCommand } from './commands/backup.js';
import { deliveriesCommand } from './commands/deliveries.js';
import { demoCommand } from './commands/demo.js';
import { doctorCommand } from './commands/doctor.js';
import { eraseCommand } from './commands/erase.js';
import { exportCommand } from './commands/export.js';
import { hooksCommand } from './commands/hooks.js';
import { listenCommand } from './commands/listen.js';
import { migrateCommand } from './commands/migrate.js';
import { openCommand } from './commands/open.js';
import { restoreCommand } from './commands/restore.js';
import { rotateKeyCommand } from './commands/rotate-key.js';
import { runCommand } from './commands/run.js';
import { sendCommand } from './commands/send.js';
import { setupCommand } from './commands/setup.js';
import { startCommand } from './commands/start.js';
import { tailCommand } from './commands/tail.js';
import { version } from './version.js';

export const program = new Command('hookline')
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
  .addCommand(eraseCommand())
  .addCommand(doctorCommand())
  .addCommand(runCommand())
  .addCommand(desktopCommand('desktop'))
  .addCommand(applyCommand())
  .addCommand(exportCommand())
  .addCommand(migrateCommand())
  .addCommand(backupCommand())
  .addCommand(restoreCommand())
  .addCommand(rotateKeyCommand());

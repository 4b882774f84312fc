#!/usr/bin/env node
import { Command } from 'commander';
import { startCommand } from './commands/start.js';
import { version } from './version.js';

const program = new Command('hookline')
  .description('A self-hosted, multi-tenant hook gateway for bots and AI agents')
  .version(version())
  .addCommand(startCommand());

await program.parseAsync();

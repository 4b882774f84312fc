#!/usr/bin/env node
import { reportError, version } from '#contracts/command';
import { desktopCommand } from './command.js';

await desktopCommand('hookline-desktop').version(version()).parseAsync().catch(reportError);

#!/usr/bin/env node
import { desktopCommand } from './command.js';
import { agentVersion } from './setup/version.js';

await desktopCommand('hookline-desktop').version(agentVersion()).parseAsync();

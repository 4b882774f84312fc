import { accessSync, constants, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { key as parseKey } from '../settings/parsers.js';
import type { Settings } from '../settings/settings.js';
import { StartupError } from '../settings/startup-error.js';
import { readOrMakeSecret, readSecret, writeSecret } from './secret-file.js';

const OWN_FILES = [
  'admin-key',
  'secret-key',
  'secret-key.*',
  'api-key',
  'server.json',
  'postgres',
  'postgres-*',
  'postgres.log*',
  '*-key.*.tmp',
];

export function keyFile(dataDir: string, key: 'admin' | 'secret' | 'api'): string {
  return join(dataDir, `${key}-key`);
}

export function openDataFolder(dataDir: string): void {
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    accessSync(dataDir, constants.R_OK | constants.W_OK | constants.X_OK);
    const present = readdirSync(dataDir);
    if (present.includes('.gitignore')) return;
    // In a folder that has other uses, ignoring everything would hide the user's own files from git.
    writeFileSync(join(dataDir, '.gitignore'), `${(present.length === 0 ? ['*'] : OWN_FILES).join('\n')}\n`);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new StartupError(`Cannot use ${dataDir} (${code}); set HOOKLINE_DATA_DIR to a folder that you can write to`);
  }
}

/** The keys that are set, and for the others those in the data folder, made on first use. */
export function withStoredKeys(settings: Settings): Settings & { adminKey: string; secretKey: string } {
  return {
    ...settings,
    adminKey: settings.adminKey ?? readOrMakeKey(keyFile(settings.dataDir, 'admin')),
    secretKey: settings.secretKey ?? readOrMakeKey(keyFile(settings.dataDir, 'secret')),
  };
}

function readOrMakeKey(path: string): string {
  try {
    return parseKey(readOrMakeSecret(path));
  } catch (error) {
    throw new StartupError(`The key in ${path} cannot be used: ${(error as Error).message}`);
  }
}

export function readStoredSecretKey(dataDir: string): string | undefined {
  return readSecret(keyFile(dataDir, 'secret'));
}

/** Returns the file that keeps the old key, without which earlier backups would be lost. */
export function replaceSecretKey(dataDir: string, newKey: string): string {
  const file = keyFile(dataDir, 'secret');
  const retired = `${file}.until-${new Date().toISOString().replace(/[-:.]/g, '')}`;
  try {
    writeSecret(retired, readOrMakeKey(file));
    writeSecret(file, newKey);
  } catch (error) {
    throw new StartupError(`Cannot replace ${file} (${(error as Error).message}); the key in it still fits`);
  }
  return retired;
}

export function readStoredFirstKey(dataDir: string): string | undefined {
  return readSecret(keyFile(dataDir, 'api'));
}

export function storeFirstKey(dataDir: string, apiKey: string): void {
  writeSecret(keyFile(dataDir, 'api'), apiKey);
}

import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, dirname, join, sep } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { withFile, withPinnedFolder } from './safe-access.js';

const oneOf = (...choices: string[]): string => `(?:${choices.join('|')})`;

/** Folders in which every file counts. */
const FOLDERS = new RegExp(
  `/${oneOf(
    String.raw`\.(?:ssh|gnupg|aws|azure|kube|oci|hookline|password-store|secrets|envs)`,
    String.raw`(?:\.config|appdata/roaming)/(?:gcloud|gh|github cli|glab-cli|rclone|doctl|op|sops)`,
    String.raw`\.local/share/keyrings|library/keychains`,
  )}/`,
);

/** Files, by the end of their path. */
const FILES = new RegExp(
  `/${oneOf(
    String.raw`\.env(?:[._-][^/]*)?|[^/]+\.env|\.envrc|\.flaskenv|\.dev\.vars`,
    String.raw`id_(?:rsa|dsa|ecdsa|ed25519)[^/.]*|[^/]+\.(?:pem|key|p8|p12|pfx|jks|keystore|ppk|kdbx)`,
    String.raw`\.(?:npmrc|pypirc|netrc|pgpass|my\.cnf|htpasswd|s3cfg|boto|dockercfg|vault-token|terraformrc)|_netrc|pgpass\.conf`,
    String.raw`\.git-credentials|\.?credentials(?:\.(?:json|toml|ya?ml|csv|ini|tfrc\.json))?|\.?secrets\.(?:json|toml|ya?ml)`,
    String.raw`(?:client_secret|service[_-]?account)[^/]*\.json|application_default_credentials\.json`,
    String.raw`(?:[^/]+\.)?kubeconfig(?:\.ya?ml)?|[^/]+\.(?:tfstate|tfvars(?:\.json)?)`,
    String.raw`\.docker/config\.json|\.m2/settings\.xml|\.gradle/gradle\.properties|\.config/hub`,
    String.raw`(?:\.codex|opencode|\.?composer|containers)/auth\.json|\.(?:bash|zsh|psql|mysql)_history`,
    // Hookline's data folder under any name, and the state folder of another desktop agent.
    String.raw`(?:admin|secret|api)-key|postgres-password|hookline/desktop/device\.json`,
  )}$`,
);
const TEMPLATE = /\/[^/]*env[^/]*\.(?:example|sample|template|dist)$|\/\.?(?:example|sample|template)\.env$/;
const BACKUP = /(?:~|\.(?:bak|backup|old|orig|save|swp))$/;

const START_BYTES = 4096;
const PRIVATE_KEY = /^\s*(?:-----BEGIN [A-Z ]*PRIVATE KEY|PuTTY-User-Key-File)|^\s*\{[^]*"private_key": *"-----BEGIN/;
const GIT_CREDENTIAL = /^[ \t]*(?:(?:push)?url *= *https?:\/\/[^\s/@]*(?::[^\s/@]+|[^\s/@:]{20})@|extraheader *=)/im;

/** Whether a file at this path is one that programs keep credentials in. Case is ignored, as some disks do. */
export function isCredentialName(fullPath: string): boolean {
  const path = normalizePath(fullPath).replace(BACKUP, '');
  return (FILES.test(path) && !TEMPLATE.test(path)) || isCredentialFolder(fullPath);
}

/** Whether this is, or is inside, a folder that holds only credentials. */
export function isCredentialFolder(fullPath: string): boolean {
  return FOLDERS.test(`${normalizePath(fullPath)}/`) || isInPrivateDatabase(fullPath);
}

function normalizePath(fullPath: string): string {
  return fullPath.normalize().toLowerCase().replaceAll(sep, '/');
}

function isInPrivateDatabase(fullPath: string): boolean {
  for (let part = fullPath; dirname(part) !== part; part = dirname(part)) {
    const isNamed = /^postgres(?:\.log)?$/i.test(basename(part));
    if (isNamed && existsSync(join(dirname(part), 'postgres-password'))) return true;
  }
  return false;
}

/**
 * Detects by their content the credentials that can have any name: private keys, cloud key files, and git configuration
 * with a token in it.
 */
export async function hasCredentialContent(fullPath: string): Promise<boolean> {
  const read = await withFile(fullPath, (file) => file.read(Buffer.alloc(START_BYTES))).catch(() => undefined);
  // Dropping NULs lets the patterns, which are ASCII, also match UTF-16 that has no byte-order mark.
  const start = read ? legacyHookDecode(read.buffer.subarray(0, read.bytesRead)).replaceAll('\0', '') : '';
  return PRIVATE_KEY.test(start) || (/^(?:\.git)?config$/i.test(basename(fullPath)) && GIT_CREDENTIAL.test(start));
}

/** The files and links under a folder. Installed packages are skipped, because the keys in their tests are not real. */
export async function* filesUnder(folder: string, signal: AbortSignal): AsyncGenerator<string> {
  signal.throwIfAborted();
  if (basename(folder) === 'node_modules') return;
  for (const entry of await withPinnedFolder(folder, (pinned) => readdir(pinned, { withFileTypes: true }))) {
    if (entry.isDirectory()) yield* filesUnder(join(folder, entry.name), signal);
    else yield join(folder, entry.name);
  }
}

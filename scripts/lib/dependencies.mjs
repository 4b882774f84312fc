import { writeFileSync } from 'node:fs';
import { inProject, readIfPresent, run } from './project.mjs';

function packagesIn(lockfile) {
  try {
    return JSON.parse(readIfPresent(lockfile)).packages;
  } catch {
    return undefined;
  }
}

/** Compares the lockfile with the record that npm writes when an install has finished. */
export function isInstalled({ dev }) {
  const wanted = packagesIn('package-lock.json');
  const present = packagesIn('node_modules/.package-lock.json');
  if (!wanted || !present) return false;
  return Object.entries(wanted).every(([path, entry]) => {
    if (path === '') return true;
    if (present[path]) return present[path].version === entry.version;
    return entry.optional || entry.devOptional || (entry.dev && !dev);
  });
}

export function install() {
  console.error('Installing dependencies...');
  // No dependency needs its install script, and our own `prepare` would call this again.
  const args = ['ci', '--include=dev', '--ignore-scripts', '--no-dry-run', '--loglevel=error'];
  const npm = process.env.npm_execpath;
  if (npm?.endsWith('npm-cli.js')) run(process.execPath, [npm, ...args]);
  else run('npm', args, { shell: process.platform === 'win32' });
}

/** `npm start` uses `exec` so that no shell stands between npm's signals and Node. cmd.exe has no such command. */
export function provideExecOnWindows() {
  if (process.platform === 'win32') writeFileSync(inProject('node_modules/.bin/exec.cmd'), '@%*\r\n');
}

import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { inProject } from './project.mjs';

const LOCK = inProject('.build.lock');
const LONGEST_BUILD_MS = 15 * 60_000;

function isAbandoned() {
  try {
    const age = Date.now() - statSync(LOCK).mtimeMs;
    const pid = Number(readFileSync(LOCK, 'utf8'));
    if (!pid) return age > 2000;
    if (pid === process.pid || age > LONGEST_BUILD_MS) return true;
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return error.code === 'ESRCH';
  }
}

/** Waits until no other script is installing or building here; the turn lasts until this process ends. */
export async function takeTurn() {
  for (let tries = 0; ; tries++) {
    try {
      writeFileSync(LOCK, String(process.pid), { flag: 'wx' });
      process.once('exit', () => rmSync(LOCK, { force: true }));
      return;
    } catch (error) {
      if (error.code !== 'EEXIST') throw error;
    }
    if (isAbandoned()) rmSync(LOCK, { force: true });
    else if (tries === 10) console.error(`Waiting for another build (${LOCK})...`);
    await sleep(100 + Math.random() * 100);
  }
}

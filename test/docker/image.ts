import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import ignore from 'ignore';
import { packageRoot } from '../../libs/platform/src/local/package-root.js';
import { startProcess } from '../support/processes.js';

export const DOCKERFILE = join(packageRoot(), 'docker/Dockerfile');
/** Who runs the commands: never root. */
export const USER = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {};

// Every pattern of the file begins with / or **, where Docker's rules and Git's agree.
const ignored = ignore().add(readFileSync(join(packageRoot(), '.dockerignore'), 'utf8'));
export const isInContext = (path: string) => path === '' || !ignored.ignores(path);

function instructions(): [name: string, rest: string][] {
  const lines = readFileSync(DOCKERFILE, 'utf8').replaceAll('\\\n', '').split('\n');
  return lines.filter((line) => /^\w/.test(line)).map((line) => /^(\w+) (.*)/.exec(line)!.slice(1) as [string, string]);
}

/** Follows the Dockerfile with no engine. A stage is a folder, and the machine's Node stands for the base image. */
export async function buildImage(folder: string) {
  chmodSync(folder, 0o755);
  const home = join(folder, 'home');
  mkdirSync(home);
  const own = (path: string) => USER.uid && execFileSync('chown', ['-hR', `${USER.uid}:${USER.gid}`, path]);
  own(home);
  const image = { cwd: '', env: {} as Record<string, string>, entrypoint: [''], healthCheck: [''] };
  let stage = '';

  function copy(words: string[]) {
    const from = words[0]!.startsWith('--from=') ? join(folder, words.shift()!.slice(7)) : undefined;
    const target = join(image.cwd, words.pop()!);
    const filter = (path: string) => from !== undefined || isInContext(relative(packageRoot(), path));
    for (const source of words.map((word) => join(from ?? packageRoot(), word))) {
      const files = statSync(source).isDirectory() ? readdirSync(source).map((name) => join(source, name)) : [source];
      for (const file of files)
        cpSync(file, join(target, basename(file)), { recursive: true, verbatimSymlinks: true, filter });
    }
  }

  async function run(command: string) {
    own(image.cwd);
    const inherited = Object.entries(process.env).filter(
      ([name]) => !/^(npm_(?!config_registry)|NODE_ENV$|VITEST)/.test(name),
    );
    const env = { ...Object.fromEntries(inherited), HOME: home, TMPDIR: home };
    const shell = startProcess('sh', ['-c', command], { ...USER, cwd: image.cwd, env });
    if ((await shell.exited).code !== 0) throw new Error(`RUN ${command} failed:\n${shell.output()}`);
  }

  function setVariables(pairs: string[]) {
    for (const [name, value] of pairs.map((pair) => pair.split('=') as [string, string]))
      image.env[name] = name === 'PATH' ? stage + value.replace('$PATH', process.env.PATH!) : value;
  }

  for (const [name, rest] of instructions()) {
    if (name === 'FROM') stage = join(folder, / AS (\w+)/.exec(rest)?.[1] ?? 'image');
    else if (name === 'WORKDIR') mkdirSync((image.cwd = join(stage, rest)), { recursive: true });
    else if (name === 'COPY') copy(rest.split(' '));
    else if (name === 'RUN') await run(rest);
    else if (name === 'ENV') setVariables(rest.split(' '));
    else if (name === 'ENTRYPOINT') image.entrypoint = JSON.parse(rest);
    else if (name === 'HEALTHCHECK') image.healthCheck = JSON.parse(rest.split(' CMD ')[1]!);
    else if (!['USER', 'EXPOSE', 'CMD'].includes(name)) throw new Error(`This check does not know ${name}`);
  }
  // Nothing may lean on the build's stage.
  execFileSync('rm', ['-rf', join(folder, 'build'), home]);
  return image;
}

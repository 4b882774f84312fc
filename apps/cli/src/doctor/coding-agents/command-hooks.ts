// The checks that Codex, Gemini CLI and Copilot CLI share, since all three run the same script.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { asObject, attempt, type JsonObject } from '#contracts';
import type { HookProgram } from '../../setup/command-hook/protocols.js';
import { COMMAND_HOOKS, findSyntaxFlaw } from '../../setup/command-hooks.js';
import { JsonFile } from '../../setup/json-file.js';
import { addressInScript, isCurrentScript } from '../../setup/script-file.js';
import { type Finding, problem } from '../finding.js';
import type { CodingAgent, Inspection, InstalledProgram, Project } from './coding-agent.js';
import { findOnPath } from './programs.js';
import { ancestorFolders, readSettingsFile, readTextFile, type SettingsFile } from './settings-files.js';

/** Fields that keep a hook from judging every event, or send it to another script. */
const LIMITING_FIELDS = ['async', 'if', 'once', 'cwd'];

/** A project in which the hooks' files are in order. `root` is the folder that was set up: `dir`, or one above. */
export interface SetUpProject extends Project {
  root: string;
  hooksFile: string;
}

export type ProgramInspection = Pick<Inspection, 'findings' | 'isConfirmed' | 'untrusted'>;

interface CommandHookProgram extends Omit<CodingAgent, 'isSetUp' | 'inspect'> {
  name: HookProgram;
  /** Finds what in the program's own settings keeps the hooks from running. */
  inspectProgram: (project: SetUpProject, program: InstalledProgram | undefined) => Promise<ProgramInspection>;
}

export function commandHookAgent({ inspectProgram, ...agent }: CommandHookProgram): CodingAgent {
  const { name, title } = agent;
  const { script, settings } = COMMAND_HOOKS[name];
  const findRoot = ({ dir }: Project): string | undefined =>
    ancestorFolders(dir).find((folder) => readSettingsFile(join(folder, settings.path))?.text.includes('hookline.mjs'));

  return {
    ...agent,
    isSetUp: (project) => findRoot(project) !== undefined,

    async inspect(project, program): Promise<Inspection> {
      const { env } = project;
      const root = findRoot(project) ?? project.dir;
      const [hooksFile, scriptFile] = [join(root, settings.path), join(root, script.path)];
      const code = attempt(() => readTextFile(scriptFile)) ?? '';
      const url = env.HOOKLINE_URL?.trim() || addressInScript(code);
      const connection = { urls: url ? [url] : [], key: env.HOOKLINE_API_KEY };
      const findings = checkHooksFile(name, title, readSettingsFile(hooksFile));
      if (!isCurrentScript(script, code)) {
        const state = code ? 'was edited, or written by another version of Hookline' : 'is missing, so all is denied';
        findings.push(problem(`the hook's script ${state}: ${scriptFile}`, `Run: hookline setup ${name}`));
      }
      if (program && !findOnPath('node', env)) {
        findings.push(problem(`${title} is denied everything, since its hook needs node`, 'Put Node.js on PATH.'));
      }
      if (findings.length > 0) return { ...connection, findings, isConfirmed: false };
      return { ...connection, ...(await inspectProgram({ ...project, root, hooksFile }, program)) };
    },
  };
}

function checkHooksFile(name: HookProgram, title: string, read: SettingsFile | undefined): Finding[] {
  const { handlers, takesComments, ...setup } = COMMAND_HOOKS[name];
  const runSetup = `run: hookline setup ${name}`;
  if (!read) return [problem(`${title} has no Hookline hooks`, `To add them, ${runSetup}`)];
  const unreadable = (why: string, advice: string): Finding[] => [
    problem(`${title} cannot read ${read.source}, and so runs none of its hooks: ${why}`, advice),
  ];
  if (read.error) return unreadable(read.error, 'Correct it.');
  if (readFileSync(read.source, 'utf8') !== read.text) {
    return unreadable('it has a byte order mark, or is not UTF-8', `To convert it, ${runSetup}`);
  }
  const file = new JsonFile(read.text);
  const syntaxFlaw = findSyntaxFlaw(file, takesComments);
  if (syntaxFlaw) return unreadable(`it has ${syntaxFlaw}`, 'Make it plain JSON.');

  const missing: string[] = [];
  const findings = Object.entries(handlers).flatMap(([event, expected]) => {
    const flaws = setup.findHandlers(file, event).map((path) => {
      const matcher = file.valueAt([...path.slice(0, 3), 'matcher']);
      return findHookFlaw(asObject(file.valueAt(path)), matcher, expected);
    });
    if (flaws.length === 0) missing.push(event);
    if (flaws.length === 0 || flaws.includes(undefined)) return [];
    return [problem(`the ${event} hook ${flaws[0]}, in ${read.source}`, `Delete that hook, and ${runSetup}`)];
  });
  if (missing.length === 0) return findings;
  return [problem(`Hookline has no hook on ${missing.join(', ')}`, `To add them, ${runSetup}`), ...findings];
}

function findHookFlaw(handler: JsonObject, matcher: unknown, expected: JsonObject): string | undefined {
  if (matcher && matcher !== '*' && matcher !== '.*') return `runs only for the matcher ${JSON.stringify(matcher)}`;
  const limit = LIMITING_FIELDS.find((key) => handler[key]);
  if (limit) return `does not judge every event, since it has "${limit}"`;
  const changed = Object.keys(expected).find((key) => !isDeepStrictEqual(handler[key], expected[key]));
  return changed && `may let a call through, since its "${changed}" is not what setup writes`;
}

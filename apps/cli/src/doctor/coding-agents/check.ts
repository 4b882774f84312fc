import { type Finding, ok, skipped } from '../finding.js';
import { claudeCode } from './claude-code.js';
import {
  type CodingAgent,
  doubt,
  type Fault,
  guardOff,
  type Inspection,
  type InstalledProgram,
  isOlder,
  majorOf,
  type Project,
} from './coding-agent.js';
import { checkConnection } from './connection.js';
import { opencode } from './opencode.js';
import { findOnPath, findPrograms } from './programs.js';

export const CODING_AGENTS = { 'claude-code': claudeCode, opencode };

/** For `doctor`: each coding agent that the project has set up, from the program to the tenant's hooks. */
export async function checkCodingAgents(project: Project, ownUrl: string | undefined): Promise<Finding[]> {
  const checks = Object.values(CODING_AGENTS).map(async (agent) => {
    if (!agent.isSetUp(project)) {
      const isInstalled = agent.commands.some((command) => findOnPath(command, project.env));
      const detail = `${agent.title} has no Hookline hooks in this folder; to add them, run: hookline setup ${agent.name}`;
      return isInstalled ? [skipped(agent.name, detail)] : [];
    }
    const { findings, inspections } = await checkGuard(agent, project);
    const connections = inspections.flatMap(({ urls, key }) =>
      urls.map((url) => checkConnection(agent, { url, key, ownUrl })),
    );
    return distinct([...findings, ...(await Promise.all(connections)).flat()]);
  });
  return (await Promise.all(checks)).flat();
}

/** Whether the installed program would run its hooks in a project that is set up. Nothing is sent to Hookline. */
export async function checkGuard(
  agent: CodingAgent,
  project: Project,
): Promise<{ findings: Finding[]; inspections: Inspection[] }> {
  const programs = await findPrograms(agent.commands, project.env);
  const results = await Promise.all(
    (programs.length > 0 ? programs : [undefined]).map((program) => checkProgram(agent, project, program)),
  );
  return {
    findings: distinct(results.flatMap(({ findings }) => findings)),
    inspections: results.map(({ inspection }) => inspection),
  };
}

async function checkProgram(
  agent: CodingAgent,
  project: Project,
  program: InstalledProgram | undefined,
): Promise<{ findings: Finding[]; inspection: Inspection }> {
  const isTooOld = program?.version !== undefined && isOlder(program.version, agent.minimum.version);
  const inspection = await agent.inspect(project, isTooOld || !program?.version ? undefined : program);
  const faults = [...versionFaults(agent, program, inspection.isConfirmed), ...inspection.faults];
  const findings: Finding[] = faults.map((fault) => ({ check: agent.name, ...fault }));
  if (program?.version && !faults.some(({ status }) => status === 'problem')) {
    const named = `${agent.title} ${program.version}`;
    const unconfirmed = `${named} is installed and the hooks are in order, but it did not say whether it loads them`;
    findings.unshift(
      inspection.isConfirmed ? ok(agent.name, `${named} loads Hookline's hooks`) : skipped(agent.name, unconfirmed),
    );
  }
  return { findings, inspection };
}

function versionFaults(
  { title, commands, minimum, tested }: CodingAgent,
  program: InstalledProgram | undefined,
  isConfirmed: boolean,
): Fault[] {
  if (!program) {
    return [
      doubt(
        `${title} is not installed, or "${commands[0]}" is not on PATH, so its version was not checked`,
        'Install it, and run: hookline doctor',
      ),
    ];
  }
  const { file, version } = program;
  if (!version)
    return [
      doubt(`the version of ${title} is not known, since "${file} --version" printed none`, 'Run that to see why.'),
    ];
  if (isOlder(version, minimum.version)) {
    return [guardOff(`${title} ${version} is too old: before ${minimum.version} it ${minimum.lack}`, minimum.advice)];
  }
  const { oldest, newest } = tested.findLast((range) => majorOf(range.oldest) <= majorOf(version)) ?? tested[0]!;
  if (isOlder(version, oldest))
    return [doubt(`${title} ${version} is older than ${oldest}, the oldest that was tested`, minimum.advice)];
  if (!isOlder(newest, version)) return [];
  const advice = isConfirmed
    ? 'Try once that a rule blocks a command.'
    : 'Its hooks may be off: try that a rule blocks a command.';
  return [doubt(`${title} ${version} is newer than ${newest}, the newest that was tested`, advice)];
}

function distinct(findings: Finding[]): Finding[] {
  return findings.filter(({ detail }, index) => findings.findIndex((other) => other.detail === detail) === index);
}

import { isOlderVersion } from '#contracts';
import { type Finding, type FindingsByCheck, hasProblem, ok, problem, skipped, warning } from '../finding.js';
import { claudeCode } from './claude-code.js';
import {
  type CodingAgent,
  type Inspection,
  type InstalledProgram,
  majorVersion,
  type Project,
} from './coding-agent.js';
import { codex } from './codex.js';
import { checkConnection } from './connection.js';
import { copilot } from './copilot.js';
import { gemini } from './gemini.js';
import { opencode } from './opencode.js';
import { findOnPath, findPrograms } from './programs.js';

export const CODING_AGENTS = { 'claude-code': claudeCode, opencode, codex, gemini, copilot };

/** Checks each coding agent that the project has set up: the program, its settings, its key and the tenant's hooks. */
export async function checkCodingAgents(project: Project, ownUrl: string | undefined): Promise<FindingsByCheck> {
  const checks = Object.values(CODING_AGENTS).map(async (agent) => [
    agent.name,
    await checkAgent(agent, project, ownUrl),
  ]);
  return Object.fromEntries(await Promise.all(checks)) as FindingsByCheck;
}

async function checkAgent(agent: CodingAgent, project: Project, ownUrl: string | undefined): Promise<Finding[]> {
  if (!agent.isSetUp(project)) {
    const isInstalled = agent.commands.some((command) => findOnPath(command, project.env));
    const detail = `${agent.title} has no Hookline hooks in this folder; to add them, run: hookline setup ${agent.name}`;
    return isInstalled ? [skipped(detail)] : [];
  }
  const { findings, inspections } = await checkHooksLoad(agent, project);
  const connections = inspections.flatMap(({ urls, key }) =>
    urls.map((url) => checkConnection(agent, { url, key, ownUrl })),
  );
  return deduplicate([...findings, ...(await Promise.all(connections)).flat()]);
}

/** Whether the installed program would run its hooks in a project that is set up. Nothing is sent to Hookline. */
export async function checkHooksLoad(
  agent: CodingAgent,
  project: Project,
  { isSetup = false } = {},
): Promise<{ findings: Finding[]; inspections: Inspection[] }> {
  const programs = await findPrograms(agent.commands, project.env);
  const inspections = await Promise.all(
    (programs.length > 0 ? programs : [undefined]).map((program) => checkProgram(agent, project, program, isSetup)),
  );
  return { findings: deduplicate(inspections.flatMap(({ findings }) => findings)), inspections };
}

async function checkProgram(
  agent: CodingAgent,
  project: Project,
  program: InstalledProgram | undefined,
  isSetup: boolean,
): Promise<Inspection> {
  const { minimum } = agent;
  const usable =
    program?.version && !(minimum && isOlderVersion(program.version, minimum.version)) ? program : undefined;
  const done = (isSetup && usable && (await agent.trustHooks?.(project, usable))) || [];
  const inspection = await agent.inspect(project, usable);
  const { untrusted, isConfirmed } = inspection;
  const findings = [...checkVersion(agent, program, isConfirmed), ...inspection.findings];
  // A program asks about a new folder when it is first started there, which is often after setup.
  if (untrusted) findings.push(isSetup ? { ...untrusted, status: 'warning' } : untrusted);
  if (program?.version && !untrusted && !hasProblem(findings)) {
    const named = `${agent.title} ${program.version}`;
    const unconfirmed = `${named} is installed and the hooks are in order, but it did not say whether it loads them`;
    findings.unshift(isConfirmed ? ok(`${named} loads Hookline's hooks`) : skipped(unconfirmed));
  }
  return { ...inspection, findings: [...done, ...findings] };
}

function checkVersion(
  { title, commands, minimum, upgradeAdvice, tested }: CodingAgent,
  program: InstalledProgram | undefined,
  isConfirmed: boolean,
): Finding[] {
  if (!program) {
    return [
      warning(
        `${title} is not installed, or "${commands[0]}" is not on PATH, so its version was not checked`,
        'Install it, and run: hookline doctor',
      ),
    ];
  }
  const { file, version } = program;
  if (!version)
    return [
      warning(`the version of ${title} is not known, since "${file} --version" printed none`, 'Run that to see why.'),
    ];
  if (minimum && isOlderVersion(version, minimum.version)) {
    return [
      problem(`${title} ${version} is too old: before ${minimum.version} it ${minimum.shortcoming}`, upgradeAdvice),
    ];
  }
  const { oldest, newest } =
    tested.findLast((range) => majorVersion(range.oldest) <= majorVersion(version)) ?? tested[0]!;
  if (isOlderVersion(version, oldest))
    return [warning(`${title} ${version} is older than ${oldest}, the oldest that was tested`, upgradeAdvice)];
  if (!isOlderVersion(newest, version)) return [];
  const advice = isConfirmed
    ? 'Try once that a rule blocks a command.'
    : 'Its hooks may be off: try that a rule blocks a command.';
  return [warning(`${title} ${version} is newer than ${newest}, the newest that was tested`, advice)];
}

function deduplicate(findings: Finding[]): Finding[] {
  return findings.filter(({ detail }, index) => findings.findIndex((other) => other.detail === detail) === index);
}

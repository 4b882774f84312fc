import { realpathSync, statSync } from 'node:fs';
import { parseGatewayAddress, oneLine } from '#contracts';
import { CommandError, DEFAULT_URL, EXIT } from '#contracts/command';
import { addressFromEnv, ApiClient } from '../api/api-client.js';
import { findLocalServer } from '../api/local-server.js';
import { type ApiOptions } from '../commands/options.js';
import { type JsonOption, print, printJson } from '../output.js';
import { checkCodingAgents } from './coding-agents/check.js';
import { type FindingsByCheck, ok, problem, skipped } from './finding.js';
import { checkMachine } from './machine.js';
import { checkServer } from './server.js';
import { checkTenant } from './tenant.js';

export type DoctorOptions = ApiOptions & JsonOption & { dir: string };

export async function runDoctor(options: DoctorOptions): Promise<void> {
  const { env } = process;
  if (!statSync(options.dir, { throwIfNoEntry: false })?.isDirectory()) {
    throw new CommandError(`${options.dir} is not a folder; give the project's folder with --dir`);
  }
  const ownUrl = parseGatewayAddress(env.HOOKLINE_URL?.trim() || (findLocalServer(env)?.url ?? DEFAULT_URL));
  const agents = checkCodingAgents({ dir: realpathSync(options.dir), env }, ownUrl);
  const groups = await Promise.all([checkMachine(env), checkRunningServer(options, env), agents]);
  const findings = groups.flatMap((group) =>
    Object.entries(group).flatMap(([check, list]) => list.map((finding) => ({ check, ...finding }))),
  );
  const problems = findings.filter(({ status }) => status === 'problem');
  process.exitCode = Math.max(0, ...problems.map(({ exitCode }) => exitCode ?? EXIT.refused));
  if (options.json)
    return printJson({
      ok: problems.length === 0,
      findings: findings.map((finding) => ({ ...finding, exitCode: undefined })),
    });
  const width = Math.max(9, ...findings.map(({ check }) => check.length));
  for (const { check, status, detail, advice } of findings) {
    print(`${status.padEnd(8)} ${check.padEnd(width)} ${oneLine(detail, 300)}`);
    if (advice) print(`${' '.repeat(width + 10)}→ ${advice}`);
  }
}

async function checkRunningServer(options: DoctorOptions, env: NodeJS.ProcessEnv): Promise<FindingsByCheck> {
  let findings: FindingsByCheck = {};
  let [check, advice] = ['server', 'Correct HOOKLINE_URL.'];
  try {
    const local = env.HOOKLINE_API_KEY?.trim() ? undefined : findLocalServer(env);
    findings = await checkServer(addressFromEnv(env) ?? local?.url ?? DEFAULT_URL);
    if (findings.server?.[0]?.status !== 'ok') return findings;

    [check, advice] = ['key', "Use a tenant's key from the dashboard's settings, or the admin key with --tenant."];
    const api = new ApiClient(options);
    const { name, scopes, tenant } = await api.get('/v1/me');
    if (!tenant)
      return { ...findings, key: [ok('it is the admin key')], hooks: [skipped('add --tenant <id> to check a tenant')] };
    findings.key = [ok(`"${name}" of the tenant "${tenant.name}", with ${scopes.join(', ')}`)];
    if (!scopes.includes('read')) return { ...findings, hooks: [skipped('the key lacks the scope read')] };

    [check, advice] = ['hooks', "Try again, or read the server's log."];
    return { ...findings, ...(await checkTenant(api)) };
  } catch (error) {
    if (!(error instanceof CommandError)) throw error;
    return { ...findings, [check]: [problem(error.message, advice, error.exitCode)] };
  }
}

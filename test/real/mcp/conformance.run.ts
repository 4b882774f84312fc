import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../support/scratch.js';
import { describeWith } from '../needs.js';
import { CONFORMANCE, JITI, startScript, versionOf } from './programs.js';

const CLIENT = [process.execPath, JITI, fileURLToPath(new URL('conformance-client.ts', import.meta.url))];

/** Each scenario that applies, with each revision that the suite has it for. */
const APPLYING = [
  ['initialize', '2025-06-18'],
  ['initialize', '2025-11-25'],
  ['tools_call', '2025-06-18'],
  ['tools_call', '2025-11-25'],
  ['tools_call', '2026-07-28'],
  ['sse-retry', '2025-11-25'],
  ['request-metadata', '2026-07-28'],
  ['http-standard-headers', '2026-07-28'],
  ['http-custom-headers', '2026-07-28'],
  ['http-invalid-tool-headers', '2026-07-28'],
  ['json-schema-ref-no-deref', '2026-07-28'],
  ['json-schema-2020-12-preservation', '2025-11-25'],
  ['json-schema-2020-12-preservation', '2026-07-28'],
];

/** By the feature that Hookline does not offer. */
const NOT_APPLYING = Object.entries({
  elicitation: ['elicitation-sep1034-client-defaults', 'sep-2322-client-request-state'],
  skills: ['no-prefetch', 'verify-digest', 'verify-size', 'verify-frontmatter'].map(
    (name) => `sep-2640-client-${name}`,
  ),
  OAuth: `metadata-default metadata-var1 metadata-var2 metadata-var3 basic-cimd scope-from-www-authenticate
    scope-from-scopes-supported scope-omitted-when-undefined scope-step-up scope-retry-limit token-endpoint-auth-basic
    token-endpoint-auth-post token-endpoint-auth-none pre-registration 2025-03-26-oauth-metadata-backcompat
    2025-03-26-oauth-endpoint-fallback resource-mismatch offline-access-scope offline-access-not-supported
    authorization-server-migration iss-supported iss-not-advertised iss-supported-missing iss-wrong-issuer
    iss-unexpected iss-normalized metadata-issuer-mismatch client-credentials-jwt client-credentials-basic
    enterprise-managed-authorization dpop dpop-nonce wif-jwt-bearer`
    .split(/\s+/)
    .map((name) => `auth/${name}`),
}).flatMap(([feature, names]) => names.map((name) => ({ name, feature })));

describeWith("MCP's conformance suite for clients", CONFORMANCE, ({ script, node }) => {
  async function suite(...args: string[]) {
    const program = startScript(node, script, args);
    expect((await program.exited).code, program.output()).toBe(0);
    return program.output();
  }

  test('has no scenario that is not named here', async () => {
    console.log(versionOf(script));
    const listed = Array.from((await suite('list', '--client')).matchAll(/^ +- (\S+)/gm), ([, name]) => name);
    expect(new Set(listed)).toEqual(
      new Set([...APPLYING.map(([name]) => name), ...NOT_APPLYING.map(({ name }) => name)]),
    );
  });

  test.each(APPLYING)('%s, in revision %s', async (scenario, revision) => {
    const folder = scratchFolder('conformance');
    const command = CLIENT.map((part) => JSON.stringify(part)).join(' ');
    await suite('client', '--command', command, '--scenario', scenario, '--spec-version', revision, '-o', folder);
    const checks: any[] = JSON.parse(readFileSync(join(folder, readdirSync(folder)[0]!, 'checks.json'), 'utf8'));
    const withStatus = (...statuses: string[]) => checks.filter(({ status }) => statuses.includes(status));
    console.log(`${withStatus('SUCCESS').length} checks passed; the suite skipped ${withStatus('SKIPPED').length}`);
    expect(withStatus('FAILURE', 'WARNING')).toEqual([]);
    expect(withStatus('SUCCESS')).not.toEqual([]);
  });

  for (const { name, feature } of NOT_APPLYING)
    test(name, ({ skip }) => skip(`does not apply: Hookline does not offer ${feature}`));
});

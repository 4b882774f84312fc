import { expect, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import { rawRequest } from '../../support/tenant.js';
import { describeWith } from '../needs.js';
import { workbench } from './workbench.js';

const QUIET = { REDOCLY_TELEMETRY: 'off', REDOCLY_SUPPRESS_UPDATE_NOTICE: 'true' };
const NEEDS = { redocly: { variable: 'REDOCLY', command: 'redocly', install: 'npm install -g @redocly/cli' } };

describeWith('Redocly', NEEDS, ({ redocly }) => {
  const gateway = useGateway();

  test('finds no error and no warning in /openapi.json, by its recommended rules', async () => {
    const { write, run } = workbench(redocly, QUIET);
    console.log(`Redocly ${(await run('--version')).stdout.trim()}`);
    const document = write('openapi.json', (await rawRequest(`${gateway.url}/openapi.json`, 'GET')).text);
    const { code, stdout } = await run('lint', document, '--extends=recommended', '--format=json');
    const { problems, totals } = JSON.parse(stdout);
    expect(
      problems.map(({ ruleId, location, message }: any) => `${ruleId} ${location[0].pointer}: ${message}`),
    ).toEqual([]);
    expect({ code, ...totals }).toEqual({ code: 0, errors: 0, warnings: 0, ignored: 0 });
  });
});

// Writes the types of both SDKs from the OpenAPI document. With --check, fails if they are stale.
import { readFileSync, writeFileSync } from 'node:fs';
import openapiTypeScript, { astToString } from 'openapi-typescript';
import { describeApi } from '#gateway';
import { pythonTypes } from './lib/python-types.mjs';

const document = JSON.stringify(await describeApi({ forTypes: true }));
const types = astToString(await openapiTypeScript(document));
const files = {
  'libs/sdk/src/generated/api.ts': `// Written by \`npm run openapi\`. Do not edit.\n\n${types}`,
  'libs/sdk-python/src/hookline/models.py': pythonTypes(JSON.parse(document)),
};

for (const [path, text] of Object.entries(files)) {
  const target = new URL(`../${path}`, import.meta.url);
  if (!process.argv.includes('--check')) {
    writeFileSync(target, text);
  } else if (readFileSync(target, 'utf8').replaceAll('\r\n', '\n') !== text) {
    console.error(`${path} is stale: run \`npm run openapi\` and commit the result.`);
    process.exitCode = 1;
  }
}

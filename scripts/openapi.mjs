// Writes the SDK's types from the OpenAPI document. With --check, fails if they are stale.
import { readFileSync, writeFileSync } from 'node:fs';
import openapiTypeScript, { astToString } from 'openapi-typescript';
import { describeApi } from '#gateway';

const target = new URL('../libs/sdk/src/generated/api.ts', import.meta.url);
const types = astToString(await openapiTypeScript(JSON.stringify(await describeApi({ forTypes: true }))));
const text = `// Written by \`npm run openapi\`. Do not edit.\n\n${types}`;

if (!process.argv.includes('--check')) {
  writeFileSync(target, text);
} else if (readFileSync(target, 'utf8').replaceAll('\r\n', '\n') !== text) {
  console.error("The SDK's types are stale: run `npm run openapi` and commit the result.");
  process.exit(1);
}

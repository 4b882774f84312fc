// Lends a gateway and the stage to the Python SDK's tests. Each line on stdin is `{"given": …}`, which sets a new stage,
// or `{}`, which asks what the stage saw. Each gets one line of JSON on stdout. Everything stops when stdin ends.
import { createInterface } from 'node:readline';
import { parseJson, stringifyJson } from '#sdk';
import { startGateway } from '../support/gateway.js';
import setup from '../support/global-setup.js';
import { type Given, setStage, type Stage } from './stage.js';

const removePostgres = await setup();
const gateway = await startGateway();
let stage: Stage | undefined;
try {
  for await (const line of createInterface({ input: process.stdin })) {
    const { given } = parseJson(line) as { given?: Given };
    if (given) {
      stage?.close();
      stage = await setStage(gateway, given);
    }
    console.log(stringifyJson(given ? stage!.scene : await stage!.observe()));
  }
} finally {
  stage?.close();
  await gateway.stop();
  await removePostgres();
  process.stdin.destroy();
}

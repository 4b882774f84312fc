// Runs in the Windows Node, and calls a module's exports for the test. Node cannot use Unix pipes under wine.
import { connect } from 'node:net';
import { createInterface } from 'node:readline';

const [port, module] = process.argv.slice(2);
const { default: functions } = await import(module);
const socket = connect(Number(port), '127.0.0.1').setNoDelay();
const send = (message) => socket.write(`${JSON.stringify(message)}\n`);

/** After its own arguments, each function gets one that calls the test's listener. */
async function answer({ id, name, args }) {
  try {
    send({ id, value: await functions[name](...args, () => send({ id, told: true })) });
  } catch (error) {
    send({ id, error: error.message });
  }
}

socket.on('close', () => process.exit());
createInterface(socket)
  .on('line', (line) => void answer(JSON.parse(line)))
  .on('error', () => process.exit());

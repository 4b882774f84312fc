// Loaded into the gateway under test. It may connect only to the "host:port" lines of a file that the test writes.
import { readFileSync } from 'node:fs';
import { Socket } from 'node:net';

// oxlint-disable-next-line typescript/unbound-method -- it is applied to each socket below
const { connect } = Socket.prototype;

Socket.prototype.connect = function (...args) {
  const [first, second] = args.flat();
  const { host, port } = typeof first === 'object' ? first : { port: first, host: second };
  if (readFileSync(process.env.FUZZ_LISTENERS, 'utf8').split('\n').includes(`${host}:${port}`)) {
    return connect.apply(this, args);
  }
  console.error(`ERROR: the fence stopped a connection to ${host}:${port}`);
  process.nextTick(() => this.destroy(new Error('stopped by the fence')));
  return this;
};

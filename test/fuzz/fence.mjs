// Loaded into the gateway under test. It may look up no name, and may connect only to the "host:port" lines of a file
// that the test writes.
import dns from 'node:dns';
import { readFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { isIP, Socket } from 'node:net';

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

function stopLookup(name) {
  console.error(`ERROR: the fence stopped a lookup of ${name}`);
  return Object.assign(new Error('stopped by the fence'), { code: 'ENOTFOUND' });
}

// A server looks up the address that it listens on, which asks nobody.
const [lookup, promisedLookup] = [dns.lookup, dns.promises.lookup];
dns.lookup = (name, ...rest) => (isIP(name) ? lookup(name, ...rest) : process.nextTick(rest.at(-1), stopLookup(name)));
dns.promises.lookup = (name, ...rest) =>
  isIP(name) ? promisedLookup(name, ...rest) : Promise.reject(stopLookup(name));
syncBuiltinESMExports();
console.error('The fence is up.');

// The TypeScript SDK's rows of libs/sdk-python/tests/bench.py, which runs this with the same arguments as its own rows.
import { Hookline } from '#sdk';

const [what, , callers, seconds] = process.argv.slice(2);
const hookline = new Hookline();
const data = { role: 'user', content: 'x'.repeat(900) };
const echo = hookline.guard(() => 'done', { name: 'echo', sessionKey: ({ session }) => session });
const call = (session) =>
  what === 'send' ? hookline.send({ type: 'message.receive', sessionKey: session, data }) : echo({ session, data });

async function measure(ms) {
  const [startedAt, cpuBefore] = [performance.now(), process.cpuUsage()];
  let calls = 0;
  async function callOnAndOn(_, index) {
    while (performance.now() - startedAt < ms) {
      await call(`caller-${index}`);
      calls++;
    }
  }
  await Promise.all(Array.from({ length: Number(callers) }, callOnAndOn));
  const { user, system } = process.cpuUsage(cpuBefore);
  return { rate: (calls * 1000) / (performance.now() - startedAt), cpuUs: (user + system) / calls };
}

// Longer than Python's warm-up, for V8's compiler.
await measure(seconds * 2000);
console.log(JSON.stringify(await measure(seconds * 1000)));

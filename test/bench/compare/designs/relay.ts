import { postSigned, serve } from './api.js';

// The ceiling for a gateway on Node: it signs and forwards, and neither stores nor retries.

/** With more sends under way, a caller waits for its own, so that no backlog grows in memory. */
const MAX_UNDER_WAY = 256;
let underWay = 0;

await serve({
  accept({ id, body }, hooks) {
    underWay += hooks.length;
    const sends = hooks.map(async (hook) => {
      await postSigned(hook, id, body).catch(console.error);
      underWay--;
    });
    return underWay > MAX_UNDER_WAY ? Promise.all(sends) : undefined;
  },
});

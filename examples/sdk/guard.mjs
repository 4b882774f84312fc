// Calls a tool under the tenant's hooks. Try it with hook.mjs as a blocking hook on tool.*.
// Usage: HOOKLINE_API_KEY=... node guard.mjs
import { guard, GuardError } from '@hookline/sdk';

/** @param {{ amount: number }} input */
function refund({ amount }) {
  return `refunded ${amount} to card 4242424242424242`;
}

const guarded = guard(refund, {
  sessionKey: 'example',
  onAsk: ({ approvalId }) => console.log(`waiting for ${approvalId}`),
});

for (const amount of [12, 5000]) {
  try {
    console.log(await guarded({ amount }));
  } catch (error) {
    if (!(error instanceof GuardError)) throw error;
    console.log(error.message);
  }
}

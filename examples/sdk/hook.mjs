// A blocking hook: it refuses large refunds, and masks card numbers in what tools return.
// Usage: WEBHOOK_SECRET=whsec_... node hook.mjs [port]
import { createServer } from 'node:http';
import { createHookHandler } from '@hookline/sdk';

const handler = createHookHandler(
  { secret: process.env.WEBHOOK_SECRET },
  {
    'tool.pre_execute': ({ data }) => {
      const { amount } = Object(data.toolInput);
      if ((data.tool?.name ?? data.toolName) === 'refund' && !(amount <= 100))
        return { verdict: 'block', reason: 'over 100' };
    },
    'tool.post_execute': ({ data }) => {
      if (typeof data.toolOutput !== 'string') return;
      return { data: { ...data, toolOutput: data.toolOutput.replace(/\d{12}(?=\d{4})/g, '****') } };
    },
  },
);

const port = Number(process.argv[2] ?? 4666);
createServer(handler).listen(port, '127.0.0.1', () => console.log(`listening at http://127.0.0.1:${port}`));

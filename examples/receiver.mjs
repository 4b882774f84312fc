// A webhook receiver that verifies each event's signature and prints the event.
// Usage: WEBHOOK_SECRET=whsec_... node examples/receiver.mjs [port]
import { createServer } from 'node:http';
import { Webhook } from 'standardwebhooks';

const port = Number(process.argv[2] ?? 4666);
const secret = process.env.WEBHOOK_SECRET;
if (!secret) stop("set WEBHOOK_SECRET to the hook's secret, which starts with whsec_");
const webhook = new Webhook(secret);

const server = createServer((request, response) => {
  const chunks = [];
  request.on('data', (chunk) => chunks.push(chunk));
  request.on('end', () => {
    try {
      // The signature covers the exact bytes, so verify before parsing.
      const event = webhook.verify(Buffer.concat(chunks), request.headers);
      console.log(`verified ${event.id} ${event.type} ${JSON.stringify(event.data)}`);
      response.writeHead(204).end();
    } catch (error) {
      console.log(`refused: ${error.message}`);
      response.writeHead(401).end(error.message);
    }
  });
});
server.on('error', (error) => stop(`cannot listen on port ${port} (${error.code}); give another as the argument`));
server.listen(port, '127.0.0.1', () => console.log(`listening at http://127.0.0.1:${port}`));

function stop(reason) {
  console.error(reason);
  process.exit(1);
}

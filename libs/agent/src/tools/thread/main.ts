import { parentPort } from 'node:worker_threads';
import type { ToolJob } from '../tool-thread.js';

/** Generous, since the thread shares the cores with the event loop, and only other pages wait for it. */
const CONVERT_MS = 3000;

async function work(job: ToolJob): Promise<string | undefined> {
  if ('html' in job) return (await import('../content/html-to-text.js')).htmlToText(job.html, job.url, CONVERT_MS);
  const [{ Json }, { InputSchemas }] = await Promise.all([import('#contracts'), import('../schema/input-schemas.js')]);
  const [schemas, schema] = [await InputSchemas.load(), Json.trusted(job.schema)];
  return job.input === undefined ? schemas.schemaError(schema) : schemas.check(schema, Json.trusted(job.input));
}

// A rejection is left unhandled, which ends the thread and fails the job.
parentPort?.on('message', (job: ToolJob) => void work(job).then((result) => parentPort?.postMessage(result)));

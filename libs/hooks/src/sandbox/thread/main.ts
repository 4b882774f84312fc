import { parentPort } from 'node:worker_threads';
import pLimit from 'p-limit';
import type { ThreadMessage, ScriptTask } from '../protocol.js';
import { Engine } from './engine.js';

const engine = new Engine((log) => report({ log }));

function report(message: ThreadMessage): void {
  parentPort?.postMessage(message);
}

async function serve(task: ScriptTask): Promise<void> {
  const deadline = performance.now() + task.timeoutMs;
  report(engine.run(task, deadline));
  // After the report, so that the caller does not wait for it.
  await engine.prepare();
}

await engine.prepare();
const queue = pLimit(1);
parentPort?.on('message', (task: ScriptTask) => void queue(serve, task));
report({ ready: true });

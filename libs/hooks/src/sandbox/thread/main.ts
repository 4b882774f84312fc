import { parentPort } from 'node:worker_threads';
import type { Report, Task } from '../protocol.js';
import { Engine } from './engine.js';

const engine = new Engine((log) => report({ log }));

function report(message: Report): void {
  parentPort?.postMessage(message);
}

async function serve(task: Task): Promise<void> {
  const deadline = performance.now() + task.timeoutMs;
  report(engine.run(task, deadline));
  // After the report, so that the caller does not wait for it.
  await engine.prepare();
}

await engine.prepare();
let previous = Promise.resolve();
parentPort?.on('message', (task: Task) => void (previous = previous.then(() => serve(task))));
report({ ready: true });

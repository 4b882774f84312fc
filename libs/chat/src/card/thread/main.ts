import { constants, getPriority, setPriority } from 'node:os';
import { parentPort } from 'node:worker_threads';
import type { CardRequest } from '../card.js';
import { drawCard } from './draw.js';

// Where cores are few, drawing gives way to the event loop. Only on Linux does this leave the other threads as they are.
if (process.platform === 'linux') setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));

parentPort?.on('message', (request: CardRequest) => parentPort?.postMessage(drawCard(request)));

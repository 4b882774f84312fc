import { parentPort } from 'node:worker_threads';
import type { CardRequest } from '../card.js';
import { drawCard } from './draw.js';

parentPort?.on('message', (request: CardRequest) => parentPort?.postMessage(drawCard(request)));

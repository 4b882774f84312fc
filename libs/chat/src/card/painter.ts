import { Worker } from 'node:worker_threads';
import { ThreadQueue } from '#contracts';
import { type Card, type CardRequest, MAX_CARD_CHARACTERS } from './card.js';

const MAX_WAITING = 64;
const MAX_WAITING_OF_TENANT = 16;

/** Draws cards on a worker thread. Throws a ThreadFailure if the drawing times out or its thread breaks. */
export class CardPainter extends ThreadQueue<CardRequest, Card> {
  constructor(idleMs = 60_000) {
    super({ start: startThread, idleMs, failure: 'the card could not be drawn' });
  }

  async draw(tenantId: string, request: CardRequest, timeoutMs: number): Promise<Card> {
    if (request.markdown.length > MAX_CARD_CHARACTERS) {
      return { refused: `it is longer than ${MAX_CARD_CHARACTERS} characters` };
    }
    if (this.countWaiting(tenantId) >= MAX_WAITING_OF_TENANT || this.countWaiting() >= MAX_WAITING) {
      return { refused: 'too many cards are waiting to be drawn' };
    }
    return this.run(tenantId, request, timeoutMs);
  }
}

function startThread(): Worker {
  return new Worker(new URL('./thread/main.js', import.meta.url), {
    // Reading the machine's fonts takes time, and the card brings its own.
    env: { DISABLE_SYSTEM_FONTS_LOAD: '1' },
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: 128, maxYoungGenerationSizeMb: 4 },
  });
}

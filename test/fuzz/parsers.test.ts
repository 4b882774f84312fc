import { createContext, Script } from 'node:vm';
import { expect, test } from 'vitest';
import { Dice, ROUNDS, SEED } from './dice.js';
import { type Parser, PARSERS } from './parsers.js';
import { longText, shortText, textOf } from './texts.js';

const [SHORT, LONG] = [150, ROUNDS > 1 ? 15 : 4];
const LONG_LENGTH = 60_000;
/** Of processor time, so a busy machine does not fail it. Quadratic work on a long text takes several times this. */
const MAX_MS = 750;
const HANG_MS = 30_000;

// Only a script's timeout can end a loop that never yields.
const [watched, scope] = [new Script('work()'), createContext({})];

function isRefusal(error: any, { refusals = [] }: Parser): boolean {
  // A TypeError is an Error too, and is what a crash looks like.
  return refusals.some((kind) => (kind === Error ? error.constructor === Error : error instanceof kind));
}

async function attempt(parser: Parser, text: string): Promise<{ crash?: string; ms: number }> {
  const start = process.cpuUsage();
  let crash: string | undefined;
  try {
    scope.work = () => parser.read(text);
    await (text.length > 1000 ? watched.runInContext(scope, { timeout: HANG_MS }) : scope.work());
  } catch (error) {
    if (!isRefusal(error, parser)) crash = String((error as Error).stack).slice(0, 400);
  }
  const { user, system } = process.cpuUsage(start);
  return { crash, ms: (user + system) / 1000 };
}

async function faultOf(parser: Parser, text: string): Promise<string | undefined> {
  const { crash, ms } = await attempt(parser, text);
  if (crash || ms < MAX_MS) return crash;
  // The first time may have paid for compiling, or for another input's garbage.
  const again = await attempt(parser, text);
  return again.ms < MAX_MS ? undefined : `took ${Math.round(again.ms)} ms`;
}

test.each(Object.entries(PARSERS))('%s: any text is read or refused, and quickly', async (name, parser) => {
  for (const sample of parser.valid) await parser.read(textOf(sample));
  for (const trap of parser.traps ?? [])
    expect(await faultOf(parser, trap), JSON.stringify(trap.slice(0, 20))).toBeUndefined();
  const dice = new Dice(name);
  for (let count = 0; count < ROUNDS * (SHORT + LONG); count++) {
    const isLong = count % (SHORT + LONG) >= SHORT;
    const text = isLong ? longText(parser.valid, parser.longest ?? LONG_LENGTH, dice) : shortText(parser.valid, dice);
    const shown = text.length > 500 ? `${text.slice(0, 400)}…${text.slice(-100)}` : text;
    expect(await faultOf(parser, text), `seed ${SEED}, input ${count}: ${JSON.stringify(shown)}`).toBeUndefined();
  }
});

// Writes the Prisma client. With `--if-stale`, only when the schema has changed.
import { generate, isGenerated } from './lib/compile.mjs';
import { takeTurn } from './lib/turn.mjs';

if (!process.argv.includes('--if-stale') || !isGenerated()) {
  await takeTurn();
  generate();
}

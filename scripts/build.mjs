import { build } from './lib/compile.mjs';
import { takeTurn } from './lib/turn.mjs';

await takeTurn();
await build();

import { build } from './lib/compile.mjs';
import { takeTurn } from './lib/turn.mjs';

await takeTurn();
build();

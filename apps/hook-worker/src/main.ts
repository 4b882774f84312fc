// What `nest start hook-worker` runs: `hookline start hook-worker`, from the compiler's output instead of the bundle.
import { program } from '../../cli/src/program.js';

await program.parseAsync(['start', 'hook-worker'], { from: 'user' });

// What `nest start hook-worker` runs: `hookline start hook-worker`, from the compiler's output instead of the bundle.
import { runProgram } from '../../cli/src/program.js';

await runProgram(['start', 'hook-worker']);

// What `nest start api` runs: `hookline start api`, from the compiler's output instead of the bundle.
import { runProgram } from '../../cli/src/program.js';

await runProgram(['start', 'api']);

// What `nest start agent-worker` runs: `hookline start agent-worker`, from the compiler's output instead of the bundle.
import { runProgram } from '../../cli/src/program.js';

await runProgram(['start', 'agent-worker']);

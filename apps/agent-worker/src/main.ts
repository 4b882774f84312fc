// What `nest start agent-worker` runs: `hookline start agent-worker`, from the compiler's output instead of the bundle.
import { program } from '../../cli/src/program.js';

await program.parseAsync(['start', 'agent-worker'], { from: 'user' });

// What `nest start api` runs: `hookline start api`, from the compiler's output instead of the bundle.
import { program } from '../../cli/src/program.js';

await program.parseAsync(['start', 'api'], { from: 'user' });

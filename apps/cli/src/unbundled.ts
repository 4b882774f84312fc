// The `hookline` command from the compiler's output, which has source maps and is quick to rebuild but slow to load.
// `nest start` runs it with no arguments.
import { runProgram } from './program.js';

const args = process.argv.slice(2);
await runProgram(args.length > 0 ? args : ['start']);

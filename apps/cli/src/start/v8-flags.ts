import { setFlagsFromString } from 'node:v8';

/** Maglev is a quicker, lesser optimiser. What it compiles while the main one is off is never optimised further. */
const HAS_MAGLEV = parseInt(process.versions.node, 10) > 22;

const ALWAYS = [
  // In a start or a burst, most of what is allocated lives through a collection, so V8 would decide to put all that
  // those lines allocate later straight into the old generation. There it keeps whole requests alive long after they
  // have ended, which makes each quick collection longer and full ones more frequent.
  '--no-allocation-site-pretenuring',
  // Little survives a quick collection, and waiting for helper threads on busy cores takes longer than copying it.
  '--no-parallel-scavenge',
];

/**
 * A start runs most of its code once and keeps most of what it allocates, so optimising that code and collecting
 * garbage early are wasted work. The WebAssembly is Prisma's query compiler.
 */
const WHILE_STARTING = [
  ...(HAS_MAGLEV ? [] : ['--no-opt']),
  '--heap-growing-percent=150',
  '--semi-space-growth-factor=16',
  '--wasm-tiering-budget=100000000',
];

/**
 * The defaults of Node 22, but for the growth of the heap: on a machine with much memory, V8 would let it grow to four
 * times what is alive before collecting.
 */
const WHILE_RUNNING = [
  '--opt',
  '--heap-growing-percent=50',
  '--semi-space-growth-factor=2',
  '--wasm-tiering-budget=13000000',
];

/** The larger of Node's own modules that the server uses. */
const BUILTINS = ['assert', 'child_process', 'crypto', 'http2', 'https', 'perf_hooks', 'worker_threads'];

export function tuneV8ForStarting(): void {
  // Node brings compiled code for these, which V8 refuses once a flag has changed.
  for (const name of BUILTINS) process.getBuiltinModule(name);
  setFlags([...ALWAYS, ...WHILE_STARTING]);
  // main.ts saves compiled code at exit, and V8 takes it back only under the flags that it was saved with.
  process.prependOnceListener('exit', () => setFlags(WHILE_STARTING));
}

export function tuneV8ForRunning(): void {
  setFlags(WHILE_RUNNING);
}

/** Leaves alone those that were given to Node. */
function setFlags(flags: string[]): void {
  const nameOf = (flag: string): string => flag.replace(/^--(no-)?|=.*/g, '');
  const given = process.execArgv.map(nameOf);
  for (const flag of flags) if (!given.includes(nameOf(flag))) setFlagsFromString(flag);
}

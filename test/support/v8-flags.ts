/**
 * For processes that end before V8's thrift pays off. With its defaults a quarter of the suite's CPU goes into
 * optimising code that is about to be thrown away, and into collecting a heap that is still being filled.
 */
export const SHORT_LIFE = [
  '--min-semi-space-size=16',
  '--initial-old-space-size=200',
  '--wasm-tiering-budget=200000000',
  // Later versions of V8 do not know these, and have a cheaper compiler for the first step.
  ...(process.version.startsWith('v20.')
    ? ['--ticks-before-optimization=100', '--max-bytecode-size-for-early-opt=0']
    : []),
];

import { setFlagsFromString } from 'node:v8';

const FLAG = '--heap-growing-percent';

/** On a machine with much memory V8 lets the heap grow to four times what is alive before it collects. */
export function keepHeapSmall(): void {
  if (!process.execArgv.some((argument) => argument.startsWith(FLAG))) setFlagsFromString(`${FLAG}=50`);
}

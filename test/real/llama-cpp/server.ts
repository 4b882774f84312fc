import { freePort } from '../../support/ports.js';
import { startProcess } from '../../support/processes.js';
import { scratchFolder } from '../../support/scratch.js';

export const CHAT_NEEDS = {
  program: { variable: 'LLAMA_SERVER', command: 'llama-server', install: 'conda install -c conda-forge llama.cpp' },
  model: { variable: 'LLAMA_MODEL', install: 'a GGUF file of HuggingFaceTB/SmolLM2-360M-Instruct' },
};

/** llama.cpp's server on loopback, fetching nothing. At temperature 0 a prompt always gets the same answer. */
export async function startLlama(program: string, model: string, more: string[] = []) {
  const port = await freePort();
  const args = [
    '--model',
    model,
    '--host',
    '127.0.0.1',
    '--port',
    `${port}`,
    '--offline',
    '--temp',
    '0',
    '--poll',
    '0',
  ];
  const server = startProcess(program, [...args, ...more], { env: { HOME: scratchFolder('home') } });
  await server.printed(/server is listening/);
  const url = `http://127.0.0.1:${port}`;
  return { ...server, url, read: async (path: string): Promise<any> => (await fetch(url + path)).json() };
}

export type Llama = Awaited<ReturnType<typeof startLlama>>;

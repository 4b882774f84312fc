import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import type { Proxy } from '../../support/proxy.js';
import { scratchFolder } from '../../support/scratch.js';

export const PYTHON = {
  variable: 'PROXY_CLIENTS_PYTHON',
  install: 'a Python after pip install openai anthropic langchain langchain-openai langchain-anthropic openai-agents',
};
export const AI_SDK = {
  variable: 'PROXY_CLIENTS_NPM',
  install: 'a folder after npm install ai @ai-sdk/openai @ai-sdk/anthropic zod',
};

export interface Program {
  command: string;
  script: string;
  cwd?: string;
}

export interface Outcome {
  text?: string;
  error?: string;
  /** The notes that its tool was run with. */
  charged: string[];
}

/** Starts an app that is told nothing of Hookline but a URL and a key, and that reports to nobody. */
export async function startApp({ command, script, cwd }: Program, name: string, proxy: Proxy) {
  const url = proxy.baseUrl();
  const env = {
    HOME: scratchFolder('home'),
    OPENAI_BASE_URL: url,
    OPENAI_API_KEY: proxy.apiKey,
    // Vercel's provider wants the version in its base URL, as it does for Anthropic's own.
    ANTHROPIC_BASE_URL: script.endsWith('.mjs') ? `${url}/v1` : url,
    ANTHROPIC_API_KEY: proxy.apiKey,
    OPENAI_AGENTS_DISABLE_TRACING: '1',
    LANGSMITH_TRACING: 'false',
  };
  const args = [fileURLToPath(new URL(script, import.meta.url)), name, proxy.model.model];
  const child = spawn(command, args, { cwd, env, stdio: ['pipe', 'pipe', 'inherit'] });
  onTestFinished(() => void child.kill());
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const read = async () => JSON.parse((await lines.next()).value ?? '{"error": "the app ended"}');
  console.log(name, (await read()).version);

  return (prompt: string, stream: boolean): Promise<Outcome> => {
    child.stdin.write(`${JSON.stringify({ prompt, stream })}\n`);
    return read();
  };
}

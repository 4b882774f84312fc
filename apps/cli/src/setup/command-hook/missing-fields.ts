// What Copilot CLI and Gemini CLI leave out of their events is read from their files.
import { open, readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { HookProgram } from './protocols.js';
import { type Fields, parseObject } from './request.js';

const MAX_TRANSCRIPT_TAIL = 4 * 1024 * 1024;
const TRANSCRIPT_WAIT_MS = 2000;
const TRANSCRIPT_POLL_MS = 25;

export async function findMissingFields(program: HookProgram, event: string, input: Fields): Promise<Fields> {
  const { toolName, transcriptPath } = input;
  if (event === 'AfterAgent') return { last_assistant_message: await readGeminiAnswer(input) };
  if (event === 'agentStop') return { last_assistant_message: await readCopilotAnswer(transcriptPath) };
  // With one hyphen, it is plain where the server's name ends and the tool's begins.
  const isAmbiguous = program === 'copilot' && typeof toolName === 'string' && /-.*-/.test(toolName);
  return isAmbiguous ? { mcp_server: await findMcpServer(toolName) } : {};
}

/** `prompt_response` repeats the chunks of the stream with spaces between them, which can hide a secret from a rule. */
async function readGeminiAnswer({ transcript_path: file, prompt_response: spaced }: Fields): Promise<unknown> {
  const answer = (await readLastEntries(file)).find(({ type }) => type === 'gemini')?.content;
  const squeeze = (text: unknown): string => String(text).replace(/\s/g, '');
  return typeof answer === 'string' && answer && squeeze(spaced).includes(squeeze(answer)) ? answer : undefined;
}

/** The transcript is written a little late. It is complete once it tells of the start of this very hook. */
async function readCopilotAnswer(file: unknown): Promise<unknown> {
  const deadline = Date.now() + (file ? TRANSCRIPT_WAIT_MS : 0);
  while (Date.now() < deadline) {
    const entries = await readLastEntries(file);
    const dataOf = (type: string): Fields | undefined => entries.find((entry) => entry.type === type)?.data as Fields;
    const started = dataOf('hook.start');
    if (started?.hookType === 'agentStop' && started.hookInvocationId !== dataOf('hook.end')?.hookInvocationId) {
      return dataOf('assistant.message')?.content;
    }
    await new Promise((resolve) => setTimeout(resolve, TRANSCRIPT_POLL_MS));
  }
  return undefined;
}

/** The entries at the end of a transcript, the newest first. */
async function readLastEntries(file: unknown): Promise<Fields[]> {
  const handle = typeof file === 'string' ? await open(file).catch(() => undefined) : undefined;
  if (!handle) return [];
  try {
    const { size } = await handle.stat();
    const length = Math.min(size, MAX_TRANSCRIPT_TAIL);
    const { buffer } = await handle.read(Buffer.alloc(length), 0, length, size - length);
    return buffer
      .toString()
      .split('\n')
      .toReversed()
      .map((line) => parseObject(line) ?? {});
  } finally {
    await handle.close();
  }
}

/** The hook runs in the project's top folder. */
async function findMcpServer(toolName: string): Promise<{ name: string } | undefined> {
  const userFile = join(process.env.COPILOT_HOME || join(homedir(), '.copilot'), 'mcp-config.json');
  const names = ['github-mcp-server'];
  for (const file of [userFile, '.mcp.json', '.github/mcp.json']) {
    const config = parseObject((await readFile(file, 'utf8').catch(() => '')).trim());
    names.push(...Object.keys(config?.mcpServers ?? config ?? {}));
  }
  const [name] = names.filter((each) => toolName.startsWith(`${each}-`)).sort((a, b) => b.length - a.length);
  return name === undefined ? undefined : { name };
}

import { Json } from '#contracts';
import { newProgress } from '../src/progress.js';
import type { Tool } from '../src/tools/tool.js';
import { ToolError } from '../src/tools/tool-error.js';

export const RUN = { id: 'run_1', sessionKey: 's', userId: null, agent: 'a', metadata: Json.EMPTY_OBJECT };

/** One try of a tool: its text, or its failure. */
export async function tryTool(tool: Tool, input: object = {}, signal = new AbortController().signal): Promise<any> {
  try {
    const output = await tool.run(Json.of(input), { id: 'call', signal, timeoutMs: 30_000, progress: newProgress() });
    return output instanceof Json ? output.text : output;
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    return { kind: error.kind, message: error.message, hadNoEffect: error.hadNoEffect };
  }
}

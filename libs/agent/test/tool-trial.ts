import { Json } from '#contracts';
import { newProgress } from '../src/progress.js';
import { Redirect, type Tool } from '../src/tools/tool.js';
import { ToolError } from '../src/tools/tool-error.js';

export const RUN = { id: 'run_1', sessionKey: 's', userId: null, agent: 'a', metadata: Json.EMPTY_OBJECT };

/** One try of a tool: its text, or its failure. Every redirect is allowed. */
export async function tryTool(tool: Tool, input: object = {}, signal = new AbortController().signal): Promise<any> {
  try {
    const invocation = { id: 'call', signal, timeoutMs: 30_000, redirects: 0, progress: newProgress() };
    let output = await tool.run(Json.of(input), invocation);
    while (output instanceof Redirect)
      output = await tool.run(output.input, { ...invocation, redirects: ++invocation.redirects });
    return output instanceof Json ? output.text : output;
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    return { kind: error.kind, message: error.message, hadNoEffect: error.hadNoEffect };
  }
}

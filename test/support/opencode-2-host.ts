import { EventEmitter, on } from 'node:events';
import { onTestFinished } from 'vitest';

const HOOKS = {
  tool: ['execute.before', 'execute.after'],
  shell: ['create.before'],
  permission: ['evaluate'],
  session: ['prompt', 'context', 'compaction', 'generate', 'title', 'http.response', 'experimental.ws.receive'],
};

class ToolError extends Error {
  constructor(
    message: string,
    readonly error?: Error,
  ) {
    super(message);
  }
}

/**
 * Loads a plugin's module and calls its hooks as OpenCode 2.2.5 does. test/real/coding-agents holds the real one to the
 * same promises.
 */
export async function loadInOpenCode2(module: any, { directory = '/home/app', mcpServers = [] as string[] } = {}) {
  if (typeof module.default?.id !== 'string' || typeof module.default.setup !== 'function') {
    throw new Error('a plugin needs a default export with id and setup');
  }
  const callbacks = new Map<string, (event: any) => Promise<void>>();
  const bus = new EventEmitter();
  const domains = Object.entries(HOOKS).map(([domain, names]) => {
    async function hook(name: string, callback: (event: any) => Promise<void>) {
      if (!names.includes(name)) throw new Error(`there is no hook ${domain}.${name}`);
      callbacks.set(name, callback);
    }
    return [domain, { hook }];
  });
  async function* subscribe({ types, signal }: { types: string[]; signal: AbortSignal }) {
    for await (const [event, done] of on(bus, 'event', { signal })) {
      if (types.includes(event.type)) yield event;
      done();
    }
  }
  const unload: () => Promise<void> = await module.default.setup({
    ...Object.fromEntries(domains),
    location: { directory },
    mcp: { list: async () => ({ data: mcpServers.map((name) => ({ name })) }) },
    event: { subscribe },
  });
  onTestFinished(unload);

  const sessionID = 's1';
  let calls = 0;

  async function trigger<Event extends object>(name: string, event: Event): Promise<Event> {
    await callbacks.get(name)?.(event);
    return event;
  }

  /** Gives the result as the hooks left it, or throws the message that the model or a script is given. */
  async function execute(tool: string, input: unknown, run: (input: any, id: string) => unknown, id = `c${++calls}`) {
    const call = await trigger('execute.before', { tool, sessionID, id, input: structuredClone(input) });
    const outcome: any = await (async () => run(call.input, id))().then(
      (result) => ({ status: 'completed', result }),
      (error: Error) => ({ status: 'error', error: new ToolError(`Unable to run ${tool}`, error) }),
    );
    const { result, error } = await trigger('execute.after', { ...call, ...outcome });
    if (!error) return result;
    if (!(error instanceof ToolError)) throw new TypeError('the error of a call must keep its class');
    throw new Error(error.error?.message || error.message);
  }

  return {
    unload,
    execute,
    /** A call that a script makes. The script is given its `output`. */
    executeIn: async (scriptID: string, tool: string, result: object) =>
      (await execute(tool, {}, () => result, scriptID)).output,
    /** Starts a process, for the shell tool or for the user's `!`. Gives the command that runs. */
    spawn: async (command: string) => (await trigger('create.before', { command, cwd: directory })).command,
    async askToFetch(id: string, url: string) {
      const request = { sessionID, action: 'webfetch', resources: [url], source: { id } };
      const { effect, message } = await trigger<any>('evaluate', { ...request, effect: 'allow' });
      return { effect, message };
    },
    /** Gives the message as it is stored. Attached files are read after the hook. */
    async prompt(text: string, ...files: string[]) {
      const { prompt, metadata } = await trigger<any>('prompt', { sessionID, prompt: { text } });
      const attached = files.map((file) => ({ type: 'text', text: file, metadata: { attachment: {} } }));
      return { role: 'user', content: [{ type: 'text', text: prompt.text }, ...attached], metadata };
    },
    /** What the model is sent of a history. */
    request: (messages: object[], kind = 'context') =>
      trigger<any>(kind, { sessionID, system: [], messages: structuredClone(messages) }),
    /** What OpenCode reads of a provider's stream. */
    async respond(stream: string) {
      const response = new Response(stream, { headers: { 'content-type': 'text/event-stream' } });
      return (await trigger('http.response', { sessionID, kind: 'primary', response })).response.text();
    },
    receiveFrame: async (frame: string) =>
      (await trigger('experimental.ws.receive', { sessionID, kind: 'primary', frame })).frame,
    publish: (type: string, data: object = {}) =>
      new Promise((done) => bus.emit('event', { type, data: { sessionID, ...data } }, done)),
  };
}

import { Gateway } from './gateway.js';
import { guardedResponse, ResponsesGuard } from './v2-answers.js';
import { Conversation } from './v2-conversation.js';
import type { BusEvent, Host } from './v2-host.js';
import { ToolGuard } from './v2-tools.js';

const V2_DIALECT = {
  fields: { plugin_api: 2 },
  headers: { 'hookline-report-hooks': 'true' },
  advice:
    '. OpenCode\'s background service keeps the variables that it started with: after changing one, run "opencode service restart"',
};

/** The plugin as OpenCode 2 loads it, once for each project folder. It returns what OpenCode calls to unload it. */
export async function setUpV2(host: Host): Promise<() => Promise<void>> {
  const gateway = new Gateway(host.location.directory, V2_DIALECT);
  const tools = new ToolGuard(host, gateway);
  const sessions = new Map<string, { conversation: Conversation; socket: ResponsesGuard }>();

  function sessionOf({ sessionID }: { sessionID: string }): { conversation: Conversation; socket: ResponsesGuard } {
    if (!sessions.has(sessionID)) {
      const conversation = new Conversation(sessionID, gateway, tools);
      sessions.set(sessionID, { conversation, socket: new ResponsesGuard((text) => conversation.heldAnswer(text)) });
    }
    return sessions.get(sessionID)!;
  }

  await host.tool.hook('execute.before', (event) => tools.before(event));
  await host.tool.hook('execute.after', (event) => tools.after(event));
  await host.shell?.hook('create.before', (event) => tools.beforeProcess(event));
  await host.permission?.hook('evaluate', (event) => tools.beforePermission(event));
  await host.session.hook('prompt', (event) => sessionOf(event).conversation.prompt(event));
  for (const kind of ['context', 'compaction', 'generate', 'title'] as const) {
    await host.session.hook(kind, (event) => sessionOf(event).conversation.request(event, kind === 'context'));
  }
  await host.session.hook('http.response', async (event) => {
    const { conversation } = sessionOf(event);
    if (event.kind !== 'primary' || !conversation.holdsAnswers) return;
    event.response = guardedResponse(event.response, (text) => conversation.heldAnswer(text));
  });
  await host.session.hook('experimental.ws.receive', async (event) => {
    const { conversation, socket } = sessionOf(event);
    if (event.kind === 'primary' && conversation.holdsAnswers) event.frame = await socket.frame(event.frame);
  });

  async function follow(events: AsyncIterable<BusEvent> | BusEvent[]): Promise<void> {
    for await (const { type, data } of events) {
      // The events of other folders come too.
      const conversation = sessions.get(data?.sessionID)?.conversation;
      if (type === 'session.text.ended') conversation?.recordAnswer(data.text ?? '');
      if (type !== 'session.deleted') continue;
      sessions.delete(data.sessionID);
      tools.forgetSession(data.sessionID);
      await conversation?.recorded();
      await gateway.end(data.sessionID);
    }
  }

  const unloading = new AbortController();
  const types = ['session.text.ended', 'session.deleted'];
  follow(host.event?.subscribe({ types, signal: unloading.signal }) ?? []).catch((error: unknown) => {
    if (!unloading.signal.aborted) console.error("Hookline stopped following OpenCode's events:", error);
  });

  return async () => {
    unloading.abort();
    await Promise.all([...sessions.values()].map(({ conversation }) => conversation.recorded()));
    await gateway.endAll();
  };
}

import { GatewayClient } from './gateway-client.js';
import { guardResponse, ResponsesGuard } from './v2-answers.js';
import { ConversationGuard } from './v2-conversation.js';
import type { BusEvent, Host } from './v2-host.js';
import { ToolGuard } from './v2-tools.js';

const V2_OPTIONS = {
  fields: { plugin_api: 2 },
  headers: { 'hookline-report-hooks': 'true' },
  advice:
    '. OpenCode\'s background service keeps the variables that it started with: after changing one, run "opencode service restart"',
};

/** The plugin as OpenCode 2 loads it, once for each project folder. It returns what OpenCode calls to unload it. */
export async function setUpV2(host: Host): Promise<() => Promise<void>> {
  const gateway = new GatewayClient(host.location.directory, V2_OPTIONS);
  const tools = new ToolGuard(host, gateway);
  const sessions = new Map<string, { conversation: ConversationGuard; socket: ResponsesGuard }>();

  function getSession({ sessionID }: { sessionID: string }): {
    conversation: ConversationGuard;
    socket: ResponsesGuard;
  } {
    if (!sessions.has(sessionID)) {
      const conversation = new ConversationGuard(sessionID, gateway, tools);
      sessions.set(sessionID, {
        conversation,
        socket: new ResponsesGuard((text) => conversation.judgeHeldAnswer(text)),
      });
    }
    return sessions.get(sessionID)!;
  }

  await host.tool.hook('execute.before', (event) => tools.before(event));
  await host.tool.hook('execute.after', (event) => tools.after(event));
  await host.shell?.hook('create.before', (event) => tools.beforeProcess(event));
  await host.permission?.hook('evaluate', (event) => tools.beforePermission(event));
  await host.session.hook('prompt', (event) => getSession(event).conversation.onPrompt(event));
  for (const kind of ['context', 'compaction', 'generate', 'title'] as const) {
    await host.session.hook(kind, (event) => getSession(event).conversation.onModelRequest(event, kind === 'context'));
  }
  await host.session.hook('http.response', async (event) => {
    const { conversation } = getSession(event);
    if (event.kind !== 'primary' || !conversation.holdsAnswers) return;
    event.response = guardResponse(event.response, (text) => conversation.judgeHeldAnswer(text));
  });
  await host.session.hook('experimental.ws.receive', async (event) => {
    const { conversation, socket } = getSession(event);
    if (event.kind === 'primary' && conversation.holdsAnswers) event.frame = await socket.guardFrame(event.frame);
  });

  async function follow(events: AsyncIterable<BusEvent> | BusEvent[]): Promise<void> {
    for await (const { type, data } of events) {
      // The events of other folders come too.
      const conversation = sessions.get(data?.sessionID)?.conversation;
      if (type === 'session.text.ended') conversation?.recordAnswer(data.text ?? '');
      if (type !== 'session.deleted') continue;
      sessions.delete(data.sessionID);
      tools.forgetSession(data.sessionID);
      await conversation?.whenRecorded();
      await gateway.endSession(data.sessionID);
    }
  }

  const unloading = new AbortController();
  const types = ['session.text.ended', 'session.deleted'];
  follow(host.event?.subscribe({ types, signal: unloading.signal }) ?? []).catch((error: unknown) => {
    if (!unloading.signal.aborted) console.error("Hookline stopped following OpenCode's events:", error);
  });

  return async () => {
    unloading.abort();
    await Promise.all([...sessions.values()].map(({ conversation }) => conversation.whenRecorded()));
    await gateway.endAllSessions();
  };
}

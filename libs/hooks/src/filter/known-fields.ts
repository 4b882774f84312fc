/** Text, a number or a flag: it has no fields. */
export const PLAIN = 'plain';
/** Whatever its sender likes. */
export const FREE = 'free';

/** The fields that Hookline knows of an object. */
export interface Fields {
  readonly [name: string]: Fields | typeof PLAIN | typeof FREE;
}

function plain(names: string): Fields {
  return Object.fromEntries(names.split(' ').map((name) => [name, PLAIN]));
}

/** The parts of every event, whatever its type. They have these fields and no others. */
export const ENVELOPE: Fields = {
  ...plain('type sessionKey'),
  actor: plain('type id name'),
  reply: { ...plain('text source'), metadata: FREE },
};

/** The keys of `metadata` that mean something to Hookline. */
export const METADATA_KEYS =
  'userId groupId currentGroupId sessionId conversationId botSelfId sessionType senderName senderRole senderLevel'.split(
    ' ',
  );

const MESSAGE: Fields = { role: PLAIN, content: FREE };
const TOOL_CALL: Fields = {
  ...plain('toolName toolCallId category readOnly deviceId'),
  toolInput: FREE,
  tool: { ...plain('name kind path url'), command: FREE },
};
/** What a tool event has only once the tool has run. */
export const TOOL_RESULT: Fields = { toolOutput: FREE, isError: PLAIN };
const APPROVAL = plain('approvalId eventId eventType');
const RUN: Fields = { ...plain('runId agent mode status approvalId iterations'), usage: FREE };

/** The `data` of the built-in types. A sender may add fields of its own. */
export const DATA: ReadonlyMap<string, Fields> = new Map<string, Fields>([
  ...['receive', 'generate', 'send', 'sent'].map((stage) => [`message.${stage}`, MESSAGE] as const),
  ['message.complete', { ...MESSAGE, ...plain('messageId status verdict reason runId'), error: FREE }],
  ['tool.pre_execute', TOOL_CALL],
  ['permission.request', TOOL_CALL],
  ['tool.post_execute', { ...TOOL_CALL, ...TOOL_RESULT }],
  ['agent.think', { content: FREE, plan: FREE }],
  ['sandbox.create', plain('kind deviceId deviceName')],
  ['hookline.delivery.failed', plain('deliveryId eventId eventType hookId hookName attempts statusCode error')],
  ...['disabled', 'down', 'recovered'].map(
    (state) => [`hookline.hook.${state}`, plain('hookId hookName reason')] as const,
  ),
  ['hookline.config.changed', { ...plain('resource action id name'), actor: FREE, fields: FREE }],
  [
    'hookline.approval.requested',
    { ...APPROVAL, ...plain('question expiresAt'), eventData: FREE, eventMetadata: FREE },
  ],
  ['hookline.approval.decided', { ...APPROVAL, ...plain('status verdict reason'), decidedBy: FREE }],
  ...['started', 'waiting', 'succeeded', 'failed', 'cancelled'].map((state) => [`hookline.run.${state}`, RUN] as const),
]);

/** Other programs' words for fields of `data`. A sender may post them too, so reading one is only doubtful. */
export const OTHER_NAMES: Readonly<Record<string, string[]>> = {
  content: ['text', 'message', 'prompt', 'body', 'input'],
  toolName: ['name'],
  toolInput: ['input', 'args', 'arguments', 'params', 'parameters'],
  toolOutput: ['output', 'result', 'response'],
};

import { Exact, Flag, item, type Json, List, Nested, OneOf, Text } from '#contracts';
import { NAME_FIELD } from '../../tenancy/index.js';
import type { Side } from './mcp-redaction.service.js';

const MAX_NAME = 300;

export class McpCallDto {
  @Exact({ description: 'The data of its `tool.pre_execute`, as it went to the server.', kind: 'object' })
  data!: Json;

  @List({ description: 'What hooks added for the model.', of: item.text() })
  context!: string[];
}

export class McpPendingRequestDto {
  @Text({ description: 'Its id, as JSON text.', max: MAX_NAME })
  id!: string;

  @Text({ description: 'Its method.', max: MAX_NAME })
  method!: string;

  @Text({ description: 'As JSON text.', max: MAX_NAME, optional: true })
  progressToken?: string;

  @Flag({ description: 'Its result must name a `resultType`.', optional: true })
  isTyped?: boolean;

  @Flag({ description: 'It asks for a task.', optional: true })
  wantsTask?: boolean;

  @Text({ description: 'The task that it asks about.', optional: true })
  taskId?: string;

  @Text({ description: 'For a call: its `tool.pre_execute`.', max: MAX_NAME, pattern: /^evt_\w+$/, optional: true })
  eventId?: string;

  @Nested({ description: 'For a call.', shape: () => McpCallDto, optional: true })
  call?: McpCallDto;
}

export class JudgeMcpMessageDto {
  @Text({ description: 'Hooks see its tools as `<server>__<tool>`.', ...NAME_FIELD, example: 'files' })
  server!: string;

  @Text({ description: 'Stands for one run of the server, which is one session.', ...NAME_FIELD, example: 'first' })
  instance!: string;

  @OneOf({ description: 'Who sent the message.', values: ['client', 'server'] })
  from!: Side;

  @Exact({ description: 'One JSON-RPC message.', kind: 'object', example: { jsonrpc: '2.0', id: 1, method: 'ping' } })
  message!: Json;

  @Nested({
    description: "With a server's response: the `request` that was given for what it answers.",
    shape: () => McpPendingRequestDto,
    optional: true,
  })
  request?: McpPendingRequestDto;
}

export class McpJudgementDto {
  @Flag({ description: 'Always true.' })
  judged!: boolean;

  @Exact({ description: 'The message to pass on. Unset: none.', kind: 'object', optional: true })
  forward?: Json;

  @Exact({ description: 'A message to send back to the client.', kind: 'object', optional: true })
  answer?: Json;

  @Nested({ description: 'To be sent again with the response.', shape: () => McpPendingRequestDto, optional: true })
  request?: McpPendingRequestDto;
}

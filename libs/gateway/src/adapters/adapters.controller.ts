import { applyDecorators, Controller, Post, Req, Res } from '@nestjs/common';
import { ApiBody, ApiHeader } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { type Limits, stringify } from '#contracts';
import {
  bodyOf,
  bodyTooLarge,
  callerGone,
  Documented,
  headerText,
  jsonBodyOf,
  refTo,
  refuseQuery,
  Refuses,
} from '../infra/index.js';
import { Authenticator, hideUrlsFromReaders, type KeyHolder, Requires } from '../tenancy/index.js';
import { type Adapter, ADAPTER_HEADER, parseAdapterEvent } from './adapter.js';
import {
  type AdapterHooksDto,
  AgentHookEventDto,
  ClaudeCodeAnswerDto,
  CommandHookAnswerDto,
  CopilotAnswerDto,
  OpenCodeAnswerDto,
} from './adapters.dto.js';
import { AdaptersService } from './adapters.service.js';
import { claudeCode } from './claude-code.js';
import { codex } from './codex.js';
import { copilot, isCopilotRunningClaudeHook } from './copilot.js';
import { failClosed } from './fail-closed.js';
import { gemini } from './gemini.js';
import { opencode } from './opencode.js';

/** What `hookline doctor` posts to try a key. */
const CHECK_EVENT = 'hookline.check';
const DESCRIPTION = `Waits for the approval if a hook asks for one. What cannot be judged is a 200 that blocks it. The event \`${CHECK_EVENT}\` only tries the key, and is not recorded.`;

function AdapterRoute(adapter: Adapter, bodyLimit?: keyof Limits): MethodDecorator {
  return applyDecorators(
    Post(adapter.name),
    Requires(['adapter', 'events'], { ingests: true, traced: true, bodyLimit, fallback: failClosed(adapter) }),
    ApiBody({ schema: { allOf: [refTo(AgentHookEventDto)], additionalProperties: true } }),
    ApiHeader({ name: 'Hookline-User', required: false, description: 'Becomes `metadata.userId`.' }),
    Refuses('invalid_request'),
  );
}

const GUARDED_TYPES = ['message.receive', 'message.generate', 'message.send', 'tool.pre_execute', 'tool.post_execute'];

function hookStatus({ config }: KeyHolder): AdapterHooksDto {
  const blocking = GUARDED_TYPES.filter((type) => config.hooksFor(type).blocking.some(({ shadow }) => !shadow));
  return { enabled: config.tenant.hooksEnabled, blocking };
}

/** These routes take the request and the reply themselves, as the routes for events do and for the same reason. */
@Controller('v1/adapters')
export class AdaptersController {
  constructor(
    private readonly adapters: AdaptersService,
    private readonly authenticator: Authenticator,
  ) {}

  // A batch has the results of several tools, each of which may be as large as an event.
  @AdapterRoute(claudeCode, 'batchBytes')
  @ApiHeader({ name: 'Hookline-Check-Only', required: false, description: 'On `PostToolBatch`: raises no event.' })
  @Documented({ summary: "Answer Claude Code's HTTP hook", description: DESCRIPTION, returns: ClaudeCodeAnswerDto })
  async claudeCode(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    send(request, reply, await this.adapt(claudeCode, request, reply));
  }

  @AdapterRoute(opencode)
  @ApiHeader({ name: 'Hookline-Report-Hooks', required: false, description: 'Adds `hooks` to the answer.' })
  @Documented({ summary: "Answer Hookline's OpenCode plugin", description: DESCRIPTION, returns: OpenCodeAnswerDto })
  async opencode(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    const answer = await this.adapt(opencode, request, reply);
    // Only on request, since the plugin refuses an answer with a field that it does not know.
    if (!headerText(request, 'hookline-report-hooks')) return send(request, reply, answer);
    send(request, reply, { ...answer, hooks: hookStatus(await this.authenticator.confirm(request)) });
  }

  @AdapterRoute(codex)
  @Documented({ summary: 'Answer a hook of Codex', description: DESCRIPTION, returns: CommandHookAnswerDto })
  async codex(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    send(request, reply, await this.adapt(codex, request, reply));
  }

  @AdapterRoute(gemini)
  @Documented({ summary: 'Answer a hook of Gemini CLI', description: DESCRIPTION, returns: CommandHookAnswerDto })
  async gemini(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    send(request, reply, await this.adapt(gemini, request, reply));
  }

  @AdapterRoute(copilot)
  @Documented({ summary: 'Answer a hook of Copilot CLI', description: DESCRIPTION, returns: CopilotAnswerDto })
  async copilot(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    send(request, reply, await this.adapt(copilot, request, reply));
  }

  private async adapt(adapter: Adapter, request: FastifyRequest, reply: FastifyReply): Promise<object> {
    refuseQuery(request);
    reply.header(ADAPTER_HEADER, adapter.name);
    const { eventBytes } = request.server.limits;
    const isCheckOnly = Boolean(headerText(request, 'hookline-check-only'));
    const isTooLarge = bodyOf(request).length > eventBytes;
    if (isTooLarge && !isCheckOnly) throw bodyTooLarge(eventBytes);
    const body = jsonBodyOf(request);
    if (adapter === claudeCode && isCopilotRunningClaudeHook(headerText(request, 'user-agent'), body)) {
      await this.authenticator.confirm(request);
      return {};
    }
    const event = parseAdapterEvent(adapter, body, headerText(request, 'hookline-user'));
    const mayStoreNothing = event.eventName === CHECK_EVENT || event.mapping.isResultBatch;
    const caller = mayStoreNothing ? await this.authenticator.confirm(request) : (request.caller as KeyHolder);
    if (event.eventName === CHECK_EVENT) return {};
    if (event.mapping.isResultBatch) {
      const blocked = await this.adapters.checkResultBatch(adapter, event, caller);
      if (blocked || isCheckOnly) return adapter.answer(event.eventName, { blocked }, body);
    }
    if (isTooLarge) throw bodyTooLarge(eventBytes);
    const gone = (): AbortSignal => callerGone(reply);
    const outcome = await this.adapters.decide(event, { caller, gone, traceparent: request.traceparent });
    return adapter.answer(event.eventName, outcome, body);
  }
}

/** A reason to block may quote a hook's error, and that a redirect's address. */
function send(request: FastifyRequest, reply: FastifyReply, answer: object): void {
  reply.type('application/json; charset=utf-8');
  hideUrlsFromReaders(request, reply, stringify(answer), (_, shown) => void reply.send(shown));
}

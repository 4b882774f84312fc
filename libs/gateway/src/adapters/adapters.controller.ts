import { applyDecorators, Controller, Post, Req } from '@nestjs/common';
import { ApiBody, ApiHeader } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { Json } from '#contracts';
import { type KeyHolder, Requires } from '../http/access.js';
import { headerText } from '../http/authenticator.js';
import { CallerGone } from '../http/caller-gone.js';
import { Documented, Refuses, refTo } from '../http/documentation.js';
import { bodyOf } from '../http/input.js';
import { CodingAgentsService } from '../pipeline/coding-agents/coding-agents.service.js';
import { AgentHookEventDto, ClaudeCodeAnswerDto, OpenCodeAnswerDto } from './adapters.dto.js';
import { claudeCode } from './claude-code.js';
import { failClosed } from './fail-closed.js';
import { opencode } from './opencode.js';
import type { Program } from './program.js';
import { readReport } from './report.js';

const DESCRIPTION =
  'Waits for the approval if a hook asks for one. Before a tool, what cannot be judged is a 200 that denies.';

function Adapts(program: Program): MethodDecorator {
  return applyDecorators(
    Post(program.name),
    Requires('events', { traced: true, fallback: failClosed(program) }),
    ApiBody({ schema: { allOf: [refTo(AgentHookEventDto)], additionalProperties: true } }),
    ApiHeader({ name: 'Hookline-User', required: false, description: 'Becomes `metadata.userId`.' }),
    Refuses('invalid_request'),
  );
}

@Controller('v1/adapters')
export class AdaptersController {
  constructor(private readonly agents: CodingAgentsService) {}

  @Adapts(claudeCode)
  @Documented({ summary: "Answer Claude Code's HTTP hook", description: DESCRIPTION, returns: ClaudeCodeAnswerDto })
  claudeCode(@Req() request: FastifyRequest, @CallerGone() gone: AbortSignal): Promise<object> {
    return this.adapt(claudeCode, request, gone);
  }

  @Adapts(opencode)
  @Documented({ summary: "Answer Hookline's OpenCode plugin", description: DESCRIPTION, returns: OpenCodeAnswerDto })
  opencode(@Req() request: FastifyRequest, @CallerGone() gone: AbortSignal): Promise<object> {
    return this.adapt(opencode, request, gone);
  }

  private async adapt(program: Program, request: FastifyRequest, gone: AbortSignal): Promise<object> {
    const body = Json.parse(bodyOf(request), request.server.limits.jsonDepth);
    const report = readReport(program, body, headerText(request, 'hookline-user'));
    const { traceparent } = request;
    const outcome = await this.agents.judge(report, { caller: request.caller as KeyHolder, gone, traceparent });
    return program.answer(report.eventName, outcome);
  }
}

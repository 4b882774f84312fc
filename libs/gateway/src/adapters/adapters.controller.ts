import { applyDecorators, Controller, Post, Req } from '@nestjs/common';
import { ApiBody, ApiHeader } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { Json, type Limits } from '#contracts';
import { bodyOf, bodyTooLarge, CallerGone, Documented, headerText, refTo, Refuses } from '../infra/index.js';
import { type KeyHolder, Requires } from '../tenancy/index.js';
import { type AdapterHooksDto, AgentHookEventDto, ClaudeCodeAnswerDto, OpenCodeAnswerDto } from './adapters.dto.js';
import { claudeCode } from './claude-code.js';
import { CodingAgentsService } from './coding-agents.service.js';
import { failClosed } from './fail-closed.js';
import { opencode } from './opencode.js';
import type { Program } from './program.js';
import { readReport } from './report.js';
import { ToolResultsService } from './tool-results.service.js';

/** What `hookline doctor` posts to try a key. */
const CHECK_EVENT = 'hookline.check';
const DESCRIPTION = `Waits for the approval if a hook asks for one. What cannot be judged is a 200 that blocks it. The event \`${CHECK_EVENT}\` only tries the key, and is not recorded.`;

function Adapts(program: Program, bodyLimit?: keyof Limits): MethodDecorator {
  return applyDecorators(
    Post(program.name),
    Requires('events', { traced: true, bodyLimit, fallback: failClosed(program) }),
    ApiBody({ schema: { allOf: [refTo(AgentHookEventDto)], additionalProperties: true } }),
    ApiHeader({ name: 'Hookline-User', required: false, description: 'Becomes `metadata.userId`.' }),
    Refuses('invalid_request'),
  );
}

const GUARDED_TYPES = ['message.receive', 'message.generate', 'message.send', 'tool.pre_execute', 'tool.post_execute'];

function hooksOf({ config }: KeyHolder): AdapterHooksDto {
  const blocking = GUARDED_TYPES.filter((type) => config.hooksFor(type).blocking.some(({ shadow }) => !shadow));
  return { enabled: config.tenant.hooksEnabled, blocking };
}

@Controller('v1/adapters')
export class AdaptersController {
  constructor(
    private readonly agents: CodingAgentsService,
    private readonly results: ToolResultsService,
  ) {}

  // A batch has the results of several tools, each of which may be as large as an event.
  @Adapts(claudeCode, 'batchBytes')
  @ApiHeader({ name: 'Hookline-Check-Only', required: false, description: 'On `PostToolBatch`: raises no event.' })
  @Documented({ summary: "Answer Claude Code's HTTP hook", description: DESCRIPTION, returns: ClaudeCodeAnswerDto })
  claudeCode(@Req() request: FastifyRequest, @CallerGone() gone: AbortSignal): Promise<object> {
    return this.adapt(claudeCode, request, gone);
  }

  @Adapts(opencode)
  @ApiHeader({ name: 'Hookline-Report-Hooks', required: false, description: 'Adds `hooks` to the answer.' })
  @Documented({ summary: "Answer Hookline's OpenCode plugin", description: DESCRIPTION, returns: OpenCodeAnswerDto })
  async opencode(@Req() request: FastifyRequest, @CallerGone() gone: AbortSignal): Promise<object> {
    const answer = await this.adapt(opencode, request, gone);
    // Only on request, since the plugin refuses an answer with a field that it does not know.
    if (!headerText(request, 'hookline-report-hooks')) return answer;
    return { ...answer, hooks: hooksOf(request.caller as KeyHolder) };
  }

  private async adapt(program: Program, request: FastifyRequest, gone: AbortSignal): Promise<object> {
    const { eventBytes, jsonDepth } = request.server.limits;
    const isCheckOnly = Boolean(headerText(request, 'hookline-check-only'));
    const isTooLarge = bodyOf(request).length > eventBytes;
    if (isTooLarge && !isCheckOnly) throw bodyTooLarge(eventBytes);
    const body = Json.parse(bodyOf(request), jsonDepth);
    const report = readReport(program, body, headerText(request, 'hookline-user'));
    if (report.eventName === CHECK_EVENT) return {};
    const caller = request.caller as KeyHolder;
    if (report.moment.listsResults) {
      const blocked = await this.results.objection(program, report, caller);
      if (blocked || isCheckOnly) return program.answer(report.eventName, { blocked }, body);
    }
    if (isTooLarge) throw bodyTooLarge(eventBytes);
    const outcome = await this.agents.judge(report, { caller, gone, traceparent: request.traceparent });
    return program.answer(report.eventName, outcome, body);
  }
}

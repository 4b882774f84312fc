import type { IncomingMessage } from 'node:http';
import { Controller, Inject, Post, Req, Res } from '@nestjs/common';
import { ApiBody, ApiHeader } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { type Problem, type ProblemCode, stringify } from '#contracts';
import type { Log } from '#platform';
import { Blocked } from '#proxy';
import {
  Documented,
  type Fallback,
  headerText,
  LOG,
  refTo,
  refuseQuery,
  Refuses,
  toProblem,
} from '../../infra/index.js';
import { Requires } from '../../tenancy/index.js';
import { ClientResponse } from '../client-response.js';
import { exchangeOf, proxiedBodyOf } from '../exchange.js';
import { parseGuardrailCall } from './guardrail-call.js';
import { LiteLlmCallDto, LiteLlmVerdictDto } from './litellm.dto.js';
import { LiteLlmService } from './litellm.service.js';

const AUTH_PROBLEMS: ProblemCode[] = ['unauthorized', 'forbidden', 'tenant_required'];

function blockedBy(problem: Problem): LiteLlmVerdictDto {
  const reason = problem instanceof Blocked ? problem.message : `Hookline could not judge this: ${problem.message}`;
  return { action: 'BLOCKED', blocked_reason: reason };
}

/** LiteLLM can be set to go ahead after an error, but not after a block. It never sends a query, so that stays an error. */
function failClosed({ url = '' }: IncomingMessage): Fallback {
  return async (problem) =>
    AUTH_PROBLEMS.includes(problem.code) || url.includes('?') ? undefined : blockedBy(problem);
}

@Controller('v1/adapters/litellm')
export class LiteLlmController {
  constructor(
    private readonly liteLlm: LiteLlmService,
    @Inject(LOG) private readonly log: Log,
  ) {}

  @Post('beta/litellm_basic_guardrail_api')
  @Requires(['adapter', 'events'], {
    ingests: true,
    traced: true,
    bodyLimit: 'proxyBytes',
    takesApiKeyHeader: true,
    fallback: failClosed,
  })
  @Refuses('invalid_request')
  @ApiBody({ schema: { allOf: [refTo(LiteLlmCallDto)], additionalProperties: true } })
  @ApiHeader({
    name: 'Hookline-Streams',
    required: false,
    description: '`held`: LiteLLM holds each stream until it is judged, so an answer may be changed.',
  })
  @Documented({
    summary: "Answer LiteLLM's generic guardrail",
    description: 'Waits for the approval if a hook asks for one. What cannot be judged is a 200 that blocks it.',
    returns: LiteLlmVerdictDto,
  })
  async guardrail(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    refuseQuery(request);
    const call = parseGuardrailCall(proxiedBodyOf(request));
    const response = new ClientResponse(reply, false);
    const exchange = exchangeOf(request, reply, { ...call.facts, onWait: () => response.keepAlive() });
    const holdsStreams = headerText(request, 'hookline-streams') === 'held';
    try {
      response.end(stringify(await this.liteLlm.judge(exchange, call, holdsStreams)));
    } catch (error) {
      if (!(error instanceof Blocked) && !response.hasBegun && !response.isGone) throw error;
      if (!response.isGone) response.end(stringify(blockedBy(toProblem(error, request, this.log))));
    }
  }
}

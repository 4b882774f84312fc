import { applyDecorators, Controller, Delete, Get, HttpCode, Param, Post, Req, Res } from '@nestjs/common';
import { ApiBody, ApiHeader, ApiOperation, ApiParam, ApiResponse } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { asObject, MCP_ERRORS, type Problem, tryParseJson } from '#contracts';
import { Documented, refuseQuery, TakesBody, wrongMethod } from '../../infra/index.js';
import { Requires } from '../../tenancy/index.js';
import { refusalMessage } from '../exchange.js';
import { McpProxyService } from './mcp-proxy.service.js';
import { JudgeMcpMessageDto, McpJudgementDto } from './mcp.dto.js';
import { StdioJudgeService } from './stdio-judge.service.js';

const PATH = 'proxy/:connection/mcp';
/** A larger body is not parsed once more only to repeat its id in an error. */
const MAX_REREAD_BYTES = 64 * 1024;
const ANY_MESSAGE = {
  type: 'object',
  description: 'A JSON-RPC message.',
  properties: { jsonrpc: { type: 'string', enum: ['2.0'] } },
  required: ['jsonrpc'],
  additionalProperties: true,
};
const MESSAGES = { anyOf: [ANY_MESSAGE, { type: 'array', items: ANY_MESSAGE }] };
const STREAM = { 'text/event-stream': { schema: { type: 'string' } } };

/** A refusal as MCP's clients read it. Hookline's own code is in `data`. */
function errorBody(problem: Problem, { body }: FastifyRequest): object {
  const [{ code, status }, message] = [problem, refusalMessage(problem)];
  const { id } = asObject(Buffer.isBuffer(body) && body.length <= MAX_REREAD_BYTES && tryParseJson(body.toString()));
  const known = code === 'invalid_json' ? MCP_ERRORS.parse : MCP_ERRORS.invalidRequest;
  const error = { code: status >= 429 ? MCP_ERRORS.internal : known, message, data: { code } };
  return { jsonrpc: '2.0', id: typeof id === 'string' || typeof id === 'number' ? id : null, error };
}

function TakesHooklineHeaders(): MethodDecorator {
  return applyDecorators(
    ApiHeader({ name: 'Hookline-Session', required: false, description: 'The session key of the events.' }),
    ApiHeader({ name: 'Hookline-User', required: false, description: 'Becomes `metadata.userId`.' }),
    ApiHeader({ name: 'Hookline-Customer', required: false, description: 'Becomes `customerId`.' }),
  );
}

function ProxyRoute(summary: string, description: string): MethodDecorator {
  return applyDecorators(
    Requires('proxy', { ingests: true, traced: true, bodyLimit: 'proxyBytes', errorBody }),
    HttpCode(200),
    ApiOperation({ summary, description }),
    ApiParam({ name: 'connection', description: "The connection's name." }),
    TakesHooklineHeaders(),
    ApiHeader({ name: 'Mcp-Session-Id', required: false, description: 'As the answer to `initialize` gave it.' }),
    ApiResponse({ status: 'default', description: "An error, in JSON-RPC's shape.", schema: ANY_MESSAGE }),
  );
}

/** These routes take the request and the reply themselves, since their answers may be streams. */
@Controller('v1')
export class McpController {
  constructor(
    private readonly proxy: McpProxyService,
    private readonly stdio: StdioJudgeService,
  ) {}

  @Post(PATH)
  @ProxyRoute('Send messages to an MCP server', "MCP's Streamable HTTP, with calls and results passing the hooks.")
  @ApiBody({ schema: MESSAGES })
  @ApiResponse({
    status: 200,
    description: "The server's answer.",
    content: { 'application/json': { schema: MESSAGES }, ...STREAM },
  })
  @ApiResponse({ status: 202, description: 'There is nothing to answer.' })
  post(@Param('connection') name: string, @Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    refuseQuery(request);
    return this.proxy.post(name, request, reply);
  }

  @Get(PATH)
  @ProxyRoute("Follow an MCP server's stream", 'With `Last-Event-ID`, resumes a stream that was cut off.')
  @ApiResponse({ status: 200, description: "The server's messages.", content: STREAM })
  listen(@Param('connection') name: string, @Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    // It would take the session's one stream, and never end.
    if (request.method === 'HEAD') throw wrongMethod(request, reply, 'DELETE, GET, POST');
    return this.proxy.send('GET', name, request, reply);
  }

  @Delete(PATH)
  @ProxyRoute('End a session with an MCP server', 'The status is that of the server.')
  @ApiResponse({ status: 200, description: 'Ended.' })
  end(@Param('connection') name: string, @Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    refuseQuery(request);
    return this.proxy.send('DELETE', name, request, reply);
  }

  @Post('adapters/mcp')
  @Requires(['adapter', 'events'], { ingests: true, traced: true, bodyLimit: 'proxyBytes' })
  @TakesBody(JudgeMcpMessageDto)
  @TakesHooklineHeaders()
  @Documented({
    summary: "Judge a local MCP server's message",
    description:
      'For `hookline mcp`. If a hook asks for approval, the answer begins at once with the header `Hookline-Waiting`, and ends when someone has decided.',
    returns: McpJudgementDto,
    refuses: ['rate_limited', 'wrong_state'],
  })
  judge(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    refuseQuery(request);
    return this.stdio.judge(request, reply);
  }
}

import { All, applyDecorators, Controller, Get, HttpCode, Post, Req, Res } from '@nestjs/common';
import { ApiBody, ApiExcludeEndpoint, ApiHeader, ApiOperation, ApiParam, ApiResponse } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Problem } from '#contracts';
import { chatFormat, embeddingsFormat, messagesFormat, responsesFormat } from '#proxy';
import { pathOf } from '../../infra/index.js';
import { Requires, type RouteOptions } from '../../tenancy/index.js';
import { ModelProxyService, type ProxyCall } from './model-proxy.service.js';
import { errorBody } from './proxy-errors.js';

const PREFIX = '/v1/proxy/:connection';
const ACCESS: RouteOptions = { traced: true, takesApiKeyHeader: true, errorBody };
const PROVIDERS_OWN = { type: 'object', additionalProperties: true };
const HEADERS = {
  'Hookline-Session': "The events' `sessionKey`. Unset: one is made from the first message.",
  'Hookline-User': 'Becomes `metadata.userId`.',
  'Hookline-Customer': "The events' `customerId`.",
};
const ROUTES =
  'Under /v1/proxy/<connection> it takes /chat/completions, /responses, /embeddings, /models, /v1/messages, /v1/models and /mcp';
const EXTRA_V1 = /\/v1\/proxy\/[^/]+\/v1\/(?:v1\/|chat\/completions|responses|embeddings)/;

function ProxyRoute(summary: string): MethodDecorator {
  return applyDecorators(
    HttpCode(200),
    ApiOperation({ summary }),
    ApiParam({ name: 'connection', description: "The connection's name." }),
    ApiResponse({ status: 200, description: "The provider's answer.", schema: PROVIDERS_OWN }),
    ApiResponse({ status: 'default', description: "An error, in the provider's shape.", schema: PROVIDERS_OWN }),
  );
}

function TextRoute(path: string, summary: string): MethodDecorator {
  return applyDecorators(
    Post(path),
    Requires('proxy', { ...ACCESS, ingests: true, bodyLimit: 'proxyBytes' }),
    ProxyRoute(summary),
    ApiBody({ description: "The provider's own request.", schema: PROVIDERS_OWN }),
    ...Object.entries(HEADERS).map(([name, description]) => ApiHeader({ name, description, required: false })),
  );
}

function ModelsRoute(path: string, summary: string): MethodDecorator {
  const named = path.endsWith(':model') ? [ApiParam({ name: 'model', description: "The model's id." })] : [];
  return applyDecorators(Get(path), Requires('proxy', ACCESS), ProxyRoute(summary), ...named);
}

/** The provider's path is the route's own, under the prefix. */
function callOf(client: FastifyRequest, reply: FastifyReply): ProxyCall {
  const { connection, model = '' } = client.params as { connection: string; model?: string };
  // A name may hold slashes, and some servers decode them before they resolve the dots.
  if (/(?:^|[/\\])\.\.?(?:[/\\]|$)/.test(model)) throw new Problem('not_found', 'no model has that name');
  const path = (client.routeOptions.url as string).slice(PREFIX.length).replace(':model', encodeURIComponent(model));
  return { client, reply, connectionName: connection, path };
}

@Controller(PREFIX)
export class ModelProxyController {
  constructor(private readonly proxy: ModelProxyService) {}

  @TextRoute('chat/completions', "Call OpenAI's chat completions through the hooks")
  chatCompletions(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    return this.proxy.complete(chatFormat, callOf(request, reply));
  }

  @TextRoute('responses', "Call OpenAI's Responses through the hooks")
  responses(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    return this.proxy.complete(responsesFormat, callOf(request, reply));
  }

  @TextRoute('v1/messages', "Call Anthropic's Messages through the hooks")
  messages(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    return this.proxy.complete(messagesFormat, callOf(request, reply));
  }

  @TextRoute('responses/input_tokens', 'Count the tokens of a request to Responses, as the hooks would leave it')
  countInputTokens(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    return this.proxy.measure(responsesFormat, callOf(request, reply));
  }

  @TextRoute('v1/messages/count_tokens', 'Count the tokens of a request to Messages, as the hooks would leave it')
  countTokens(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    return this.proxy.measure(messagesFormat, callOf(request, reply));
  }

  @TextRoute('embeddings', "Call OpenAI's embeddings with texts that have passed a dry run")
  embeddings(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    return this.proxy.measure(embeddingsFormat, callOf(request, reply), { usesTokens: true });
  }

  @ModelsRoute('models', "List an OpenAI connection's models")
  openAiModels(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    return this.proxy.get('openai', callOf(request, reply));
  }

  @ModelsRoute('models/:model', 'Get one model of an OpenAI connection')
  openAiModel(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    return this.proxy.get('openai', callOf(request, reply));
  }

  @ModelsRoute('v1/models', "List an Anthropic connection's models")
  anthropicModels(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    return this.proxy.get('anthropic', callOf(request, reply));
  }

  @ModelsRoute('v1/models/:model', 'Get one model of an Anthropic connection')
  anthropicModel(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    return this.proxy.get('anthropic', callOf(request, reply));
  }

  @All('*')
  @Requires('proxy', { ...ACCESS, ingests: true })
  @ApiExcludeEndpoint()
  other(@Req() request: FastifyRequest): never {
    const route = `${request.method} ${pathOf(request).slice(0, 200)}`;
    const advice = EXTRA_V1.test(route) ? 'Remove /v1 from the end of the base URL' : ROUTES;
    throw new Problem('not_found', `Hookline's proxy does not pass ${route}. ${advice}`);
  }
}

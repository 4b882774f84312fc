import { Controller, Get, Res } from '@nestjs/common';
import { ApiOperation, ApiResponse } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { OneOf } from '#contracts';
import { Documented } from '../../infra/index.js';
import { Public, RequiresAdmin } from '../../tenancy/index.js';
import { OperationsService } from './operations.service.js';

class StatusDto {
  @OneOf({ description: 'Always `ok`.', values: ['ok'] })
  status!: 'ok';
}

class ReadinessDto extends StatusDto {
  @OneOf({
    description: 'Present while this process cannot use the queue. Work is still done, up to half a second later.',
    values: ['down'],
    optional: true,
  })
  queue?: 'down';
}

@Controller()
export class OperationsController {
  constructor(private readonly operations: OperationsService) {}

  @Get('healthz')
  @Public({ quiet: true })
  @Documented({ summary: 'Whether the process is alive', returns: StatusDto })
  alive(): StatusDto {
    return { status: 'ok' };
  }

  @Get('readyz')
  @Public({ quiet: true })
  @Documented({ summary: 'Whether it can take requests', returns: ReadinessDto, refuses: ['unavailable'] })
  async ready(): Promise<ReadinessDto> {
    return { status: 'ok', ...(await this.operations.checkReady()) };
  }

  @Get('metrics')
  @RequiresAdmin({ standalone: true, quiet: true })
  @ApiOperation({ summary: 'Prometheus metrics' })
  @ApiResponse({
    status: 200,
    description: "Prometheus's text format.",
    content: { 'text/plain': { schema: { type: 'string' } } },
  })
  async metrics(@Res() reply: FastifyReply): Promise<void> {
    const text = await this.operations.scrape();
    void reply.type('text/plain; version=0.0.4; charset=utf-8').send(text);
  }
}

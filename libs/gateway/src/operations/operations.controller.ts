import { Controller, Get, Res } from '@nestjs/common';
import { ApiOperation, ApiResponse } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { OneOf } from '#contracts';
import { Public, RequiresAdmin } from '../http/access.js';
import { Documented } from '../http/documentation.js';
import { OperationsService } from './operations.service.js';

class StatusDto {
  @OneOf({ description: 'Always `ok`.', values: ['ok'] })
  status!: 'ok';
}

@Controller()
export class OperationsController {
  constructor(private readonly operations: OperationsService) {}

  @Get('healthz')
  @Public()
  @Documented({ summary: 'Whether the process is alive', returns: StatusDto })
  alive(): StatusDto {
    return { status: 'ok' };
  }

  @Get('readyz')
  @Public()
  @Documented({ summary: 'Whether it can take requests', returns: StatusDto, refuses: ['unavailable'] })
  async ready(): Promise<StatusDto> {
    await this.operations.checkReady();
    return { status: 'ok' };
  }

  @Get('metrics')
  @RequiresAdmin({ standalone: true })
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

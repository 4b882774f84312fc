import { Controller, Post } from '@nestjs/common';
import { ApiExtension } from '@nestjs/swagger';
import { Problem } from '#contracts';
import { CallerGone, Documented, Input } from '../../infra/index.js';
import { CurrentCaller, type KeyHolder, Requires } from '../../tenancy/index.js';
import { BacktestsService } from './backtests.service.js';
import { BacktestDto, CreateBacktestDto } from './backtests.dto.js';

@Controller('v1/backtests')
export class BacktestsController {
  constructor(private readonly backtests: BacktestsService) {}

  @Post()
  @Requires('manage')
  @ApiExtension('x-also-scopes', ['read'])
  @Documented({
    summary: 'Try a hook on stored events',
    description: 'It delivers nothing and changes nothing. It shows events, so the key needs `read` as well.',
    returns: BacktestDto,
    refuses: ['not_found', 'rate_limited'],
  })
  run(
    @CurrentCaller() caller: KeyHolder,
    @Input(CreateBacktestDto) request: CreateBacktestDto,
    @CallerGone() gone: AbortSignal,
  ): Promise<BacktestDto> {
    if (!caller.scopes.includes('read')) {
      throw new Problem(
        'forbidden',
        'a backtest shows events, so it needs a key with the scope read as well as manage',
      );
    }
    return this.backtests.run(caller, request, gone);
  }
}

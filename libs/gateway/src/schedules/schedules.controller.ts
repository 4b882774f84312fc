import { Controller, Delete, Get, Param, Patch, Post } from '@nestjs/common';
import { ConditionalCaller, QueryInput, Documented, Input, type Page, PageQuery, pageShape } from '../infra/index.js';
import { type Caller, CurrentCaller, Requires } from '../tenancy/index.js';
import { CreateScheduleDto, ScheduleDto, UpdateScheduleDto } from './schedules.dto.js';
import { SchedulesService } from './schedules.service.js';

@Controller('v1/schedules')
export class SchedulesController {
  constructor(private readonly schedules: SchedulesService) {}

  @Post()
  @Requires('manage')
  @Documented({
    summary: 'Make a schedule',
    description: 'Each firing raises `cron.execute`.',
    status: 201,
    returns: ScheduleDto,
    refuses: ['already_exists', 'limit_reached'],
  })
  create(@CurrentCaller() caller: Caller, @Input(CreateScheduleDto) request: CreateScheduleDto): Promise<ScheduleDto> {
    return this.schedules.create(caller, request);
  }

  @Get()
  @Requires('read')
  @Documented({ summary: 'List schedules', returns: pageShape(ScheduleDto) })
  list(@CurrentCaller() caller: Caller, @QueryInput(PageQuery) query: PageQuery): Promise<Page<ScheduleDto>> {
    return this.schedules.list(caller, query);
  }

  @Get(':id')
  @Requires('read')
  @Documented({ summary: 'Get a schedule', returns: ScheduleDto })
  find(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<ScheduleDto> {
    return this.schedules.find(caller, id);
  }

  @Patch(':id')
  @Requires('manage')
  @Documented({
    summary: 'Change a schedule',
    description: 'A change of `cron`, `timezone` or `enabled` counts from now.',
    returns: ScheduleDto,
    refuses: ['already_exists'],
  })
  update(
    @ConditionalCaller() caller: Caller,
    @Param('id') id: string,
    @Input(UpdateScheduleDto) request: UpdateScheduleDto,
  ): Promise<ScheduleDto> {
    return this.schedules.update(caller, id, request);
  }

  @Delete(':id')
  @Requires('manage')
  @Documented({ summary: 'Delete a schedule' })
  remove(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.schedules.remove(caller, id);
  }
}

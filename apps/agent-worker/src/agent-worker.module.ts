import { Module } from '@nestjs/common';
import { RunsModule } from '#gateway';

@Module({ imports: [RunsModule] })
export class AgentWorkerModule {}

import { Module } from '@nestjs/common';
import { AgentWorkerRoleModule } from '#gateway';

@Module({ imports: [AgentWorkerRoleModule] })
export class AgentWorkerModule {}

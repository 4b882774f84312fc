import { Module } from '@nestjs/common';
import { HookWorkerRoleModule } from '#gateway';

@Module({ imports: [HookWorkerRoleModule] })
export class HookWorkerModule {}

import { Module } from '@nestjs/common';
import { DeliveryModule } from '#gateway';

@Module({ imports: [DeliveryModule] })
export class HookWorkerModule {}

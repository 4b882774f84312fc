import { Module } from '@nestjs/common';
import { RestModule } from '#gateway';

@Module({ imports: [RestModule] })
export class ApiModule {}

import { Module } from '@nestjs/common';
import { ApiRoleModule } from '#gateway';

@Module({ imports: [ApiRoleModule] })
export class ApiModule {}

import { type DynamicModule, Module } from '@nestjs/common';
import { Sandbox } from '#hooks';
import {
  Database,
  type Log,
  Metrics,
  Queues,
  type ServiceSettings,
  ShutdownController,
  Tracing,
  Vault,
} from '#platform';

/** Injection tokens for what is not a class. */
export const SETTINGS = Symbol('settings');
export const LOG = Symbol('log');

/** What is opened before the modules and closed after them. */
export interface Platform {
  settings: ServiceSettings;
  log: Log;
  metrics: Metrics;
  tracing: Tracing;
  database: Database;
  vault: Vault;
  queues: Queues;
  sandbox: Sandbox;
}

/** Lets any provider inject the parts of the platform. */
@Module({})
export class PlatformModule {
  static of({ settings, log, metrics, tracing, database, vault, queues, sandbox }: Platform): DynamicModule {
    const providers = [
      { provide: SETTINGS, useValue: settings },
      { provide: LOG, useValue: log },
      { provide: Metrics, useValue: metrics },
      { provide: Tracing, useValue: tracing },
      { provide: Database, useValue: database },
      { provide: Vault, useValue: vault },
      { provide: Queues, useValue: queues },
      { provide: Sandbox, useValue: sandbox },
      ShutdownController,
    ];
    return { module: PlatformModule, global: true, providers, exports: providers };
  }
}

import { Inject, Injectable } from '@nestjs/common';
import { Egress } from '#egress';
import type { KindServices } from '#hooks';
import type { Settings } from '#platform';
import { SETTINGS } from '../server/tokens.js';

/** What the kinds of one tenant's hooks may use. */
@Injectable()
export class KindServicesStore {
  private readonly services: KindServices;

  constructor(egress: Egress, @Inject(SETTINGS) settings: Settings) {
    this.services = { egress, limits: settings.limits };
  }

  of(_tenantId: string): KindServices {
    return this.services;
  }
}

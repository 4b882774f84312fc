import { Controller, Get, Post } from '@nestjs/common';
import { QueryInput, Documented, Input } from '../infra/index.js';
import { type Caller, CurrentCaller, Requires } from '../tenancy/index.js';
import { ApplyQuery, ManifestDto, PlanDto } from './manifest.dto.js';
import { ManifestService } from './manifest.service.js';

@Controller('v1/manifest')
export class ManifestController {
  constructor(private readonly manifests: ManifestService) {}

  @Post()
  @Requires('manage', { bodyLimit: 'batchBytes', lane: 'bulk' })
  @Documented({
    summary: 'Apply a manifest',
    description: 'All of it, or nothing. A field that an entry leaves out returns to its default.',
    returns: PlanDto,
    refuses: ['wrong_state'],
  })
  apply(
    @CurrentCaller() caller: Caller,
    @Input(ManifestDto) manifest: ManifestDto,
    @QueryInput(ApplyQuery) query: ApplyQuery,
  ): Promise<PlanDto> {
    return this.manifests.apply(caller, manifest, query);
  }

  @Get()
  @Requires('read')
  @Documented({
    summary: 'Export the manifest',
    description: 'Defaults are left out and secrets hidden. Applying it changes nothing.',
    returns: ManifestDto,
  })
  export(@CurrentCaller() caller: Caller): Promise<ManifestDto> {
    return this.manifests.export(caller);
  }
}

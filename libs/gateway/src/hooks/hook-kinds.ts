import { Flag, HOOK_MODES, type HookMode, Integer, item, List, OneOf, schemaName, Text } from '#contracts';
import { KINDS } from '#hooks';
import { defaultsFor } from './hook-spec.js';

export class ModeDefaultsDto {
  @OneOf({ description: 'The mode.', values: HOOK_MODES }) mode!: HookMode;
  @Flag({ description: 'The default `ordered`.' }) ordered!: boolean;
  @Integer({ description: 'The default `timeoutMs`.' }) timeoutMs!: number;
  @Integer({ description: 'The default `concurrency`.' }) concurrency!: number;
  @Integer({ description: 'The default `priority`.' }) priority!: number;

  @OneOf({ description: 'The default `onFailure`.', values: ['allow', 'block'], nullable: true })
  onFailure!: 'allow' | 'block' | null;
}

export class HookKindDto {
  @Text({ description: "A hook's `kind`." }) name!: string;
  @Text({ description: 'What it does.' }) description!: string;
  @Text({ description: 'The name of the schema of its `config` in /openapi.json.' }) configSchema!: string;
  @Flag({ description: 'Its hooks have a signing secret.' }) signs!: boolean;
  @Flag({ description: 'It answers with no call to the outside, so a backtest needs no `sample`.' }) local!: boolean;
  @Flag({ description: 'It starts runs, so a blocking one cannot be backtested.' }) startsRuns!: boolean;

  @List({ description: 'The modes that it can have.', of: item.nested(() => ModeDefaultsDto) })
  modes!: ModeDefaultsDto[];

  @OneOf({ description: 'Null if a hook must say.', values: HOOK_MODES, nullable: true })
  defaultMode!: HookMode | null;
}

export function hookKinds(): HookKindDto[] {
  return KINDS.map((kind) => ({
    name: kind.name,
    description: kind.description,
    configSchema: schemaName(kind.config),
    signs: kind.signs ?? false,
    local: kind.local ?? false,
    startsRuns: kind.startsRuns ?? false,
    modes: kind.modes.map((mode) => ({ mode, ...defaultsFor(kind, mode) })),
    defaultMode: kind.defaultMode ?? null,
  }));
}

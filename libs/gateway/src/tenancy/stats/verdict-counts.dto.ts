import { Integer } from '#contracts';

export class VerdictCountsDto {
  @Integer({ description: 'Allowed.' }) allow!: number;
  @Integer({ description: 'Muted.' }) mute!: number;
  @Integer({ description: 'Sent for approval, whatever is then decided.' }) ask!: number;
  @Integer({ description: 'Blocked.' }) block!: number;
}

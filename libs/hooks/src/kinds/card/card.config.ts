import { CARD_THEMES, type CardRequest, MAX_CARD_CHARACTERS } from '#chat';
import { Integer, item, List, OneOf, REPLY_SOURCES, Text } from '#contracts';

export const CARD_DEFAULTS = { threshold: 500, theme: 'light', width: 720, fontSize: 18, maxHeight: 4000 } as const;

export class CardConfig {
  @Integer({
    description: 'A reply with more characters than this is drawn.',
    min: 0,
    max: MAX_CARD_CHARACTERS,
    optional: true,
    default: CARD_DEFAULTS.threshold,
  })
  threshold?: number;

  @List({
    description: 'Only replies from these sources are drawn. Empty: all.',
    of: item.oneOf(REPLY_SOURCES),
    optional: true,
    max: REPLY_SOURCES.length,
  })
  sources?: string[];

  @OneOf({ description: 'The colours.', values: CARD_THEMES, optional: true, default: CARD_DEFAULTS.theme })
  theme?: CardRequest['theme'];

  @Integer({ description: 'In pixels.', min: 360, max: 1200, optional: true, default: CARD_DEFAULTS.width })
  width?: number;

  @Integer({
    description: 'Of plain text, in pixels.',
    min: 12,
    max: 32,
    optional: true,
    default: CARD_DEFAULTS.fontSize,
  })
  fontSize?: number;

  @Integer({
    description: 'A reply that needs more pixels than this goes as text.',
    min: 200,
    max: 8000,
    optional: true,
    default: CARD_DEFAULTS.maxHeight,
  })
  maxHeight?: number;

  @Text({ description: "A small line at the bottom, such as the bot's name.", optional: true, max: 200 })
  footer?: string;
}

import { type Card, CARD_THEMES, CardPainter, type CardRequest, MAX_CARD_CHARACTERS } from '#chat';
import {
  type HookEvent,
  Integer,
  item,
  Json,
  List,
  OneOf,
  REPLY_SOURCES,
  replyTextOf,
  Text,
  ThreadFailure,
} from '#contracts';
import { type HookCall, type Decision, defineKind } from '../kind.js';
import { HookFailure } from '../outcome.js';
import { compileEventPatterns } from '../event-patterns.js';

const CARD_DEFAULTS = { threshold: 500, theme: 'light', width: 720, fontSize: 18, maxHeight: 4000 } as const;

export class CardConfig {
  @Integer({
    description: 'A reply with more characters than this is drawn.',
    min: 0,
    max: MAX_CARD_CHARACTERS,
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

  @OneOf({ description: 'The colours.', values: CARD_THEMES, default: CARD_DEFAULTS.theme })
  theme?: CardRequest['theme'];

  @Integer({ description: 'In pixels.', min: 360, max: 1200, default: CARD_DEFAULTS.width })
  width?: number;

  @Integer({
    description: 'Of plain text, in pixels.',
    min: 12,
    max: 32,
    default: CARD_DEFAULTS.fontSize,
  })
  fontSize?: number;

  @Integer({
    description: 'A reply that needs more pixels than this goes as text.',
    min: 200,
    max: 8000,
    default: CARD_DEFAULTS.maxHeight,
  })
  maxHeight?: number;

  @Text({ description: "A small line at the bottom, such as the bot's name.", optional: true, max: 200 })
  footer?: string;
}

/** Left free for the event's own fields, and for what later stages add. */
const SPARE_BYTES = 8192;
const UNCHANGED: Decision = { answer: Json.EMPTY_OBJECT };
const painter = new CardPainter();

export const cardKind = defineKind<CardConfig>({
  name: 'card',
  description: 'Draws a long Markdown reply as a picture.',
  config: CardConfig,
  modes: ['blocking'],
  defaultMode: 'blocking',
  // Last, so that it draws the text as the other hooks leave it.
  defaults: () => ({ onFailure: 'allow', timeoutMs: 15_000, priority: 1_000_000 }),
  check: ({ events }) =>
    compileEventPatterns(events)('message.send')
      ? []
      : ['a card is drawn only on message.send, which events leaves out'],
  async decide(call) {
    const { event } = call.envelope;
    if (!event.reply || !shouldDraw(event, call.config)) return UNCHANGED;
    const card = await draw(call);
    if ('refused' in card) return { ...UNCHANGED, logs: [`sent as text: ${card.refused}`] };
    const own = event.reply.get('metadata');
    const picture = Json.of({ cardImage: card.image, isCardImage: true });
    const metadata = own?.kind === 'object' ? own.merge(picture) : picture;
    return { answer: Json.of({ reply: event.reply.with('metadata', metadata) }) };
  },
});

function shouldDraw(event: HookEvent, { threshold = CARD_DEFAULTS.threshold, sources = [] }: CardConfig): boolean {
  if (event.type !== 'message.send' || event.reply?.get('metadata')?.get('cardImage')?.value) return false;
  if (sources.length > 0 && !sources.includes(event.reply?.get('source')?.value as string)) return false;
  // A character takes at most two units, so the rest need not be counted.
  return Array.from((replyTextOf(event) ?? '').slice(0, 2 * threshold + 1)).length > threshold;
}

async function draw({ config, envelope: { event }, timeoutMs, services }: HookCall<CardConfig>): Promise<Card> {
  const used = Buffer.byteLength(event.data.text + event.metadata.text + (event.reply?.text ?? ''));
  const request = {
    markdown: replyTextOf(event) ?? '',
    theme: config.theme ?? CARD_DEFAULTS.theme,
    width: config.width ?? CARD_DEFAULTS.width,
    fontSize: config.fontSize ?? CARD_DEFAULTS.fontSize,
    maxHeight: config.maxHeight ?? CARD_DEFAULTS.maxHeight,
    footer: config.footer,
    maxBytes: services.limits.eventBytes - used - SPARE_BYTES,
  };
  try {
    return await painter.draw(services.tenantId, request, timeoutMs);
  } catch (error) {
    throw error instanceof ThreadFailure ? new HookFailure(error.message) : error;
  }
}

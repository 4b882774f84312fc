import { type Card, CardFailure, CardPainter } from '#chat';
import { type HookEvent, Json, replyTextOf } from '#contracts';
import { type Call, type Decision, defineKind } from '../../kind.js';
import { HookFailure } from '../../outcome.js';
import { compilePatterns } from '../../patterns.js';
import { CARD_DEFAULTS, CardConfig } from './card.config.js';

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
    compilePatterns(events)('message.send') ? [] : ['a card is drawn only on message.send, which events leaves out'],
  async decide(call) {
    const { event } = call.envelope;
    if (!event.reply || !isWanted(event, call.config)) return UNCHANGED;
    const card = await draw(call);
    if ('refused' in card) return { ...UNCHANGED, logs: [`sent as text: ${card.refused}`] };
    const own = event.reply.get('metadata');
    const picture = Json.of({ cardImage: card.image, isCardImage: true });
    const metadata = own?.kind === 'object' ? own.merge(picture) : picture;
    return { answer: Json.of({ reply: event.reply.with('metadata', metadata) }) };
  },
});

function isWanted(event: HookEvent, { threshold = CARD_DEFAULTS.threshold, sources = [] }: CardConfig): boolean {
  if (event.type !== 'message.send' || event.reply?.get('metadata')?.get('cardImage')?.value) return false;
  if (sources.length > 0 && !sources.includes(event.reply?.get('source')?.value as string)) return false;
  // A character takes at most two units, so the rest need not be counted.
  return Array.from((replyTextOf(event) ?? '').slice(0, 2 * threshold + 1)).length > threshold;
}

async function draw({ config, envelope: { event }, timeoutMs, services }: Call<CardConfig>): Promise<Card> {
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
    throw error instanceof CardFailure ? new HookFailure(error.message) : error;
  }
}

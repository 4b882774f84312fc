import { isGroupMessage } from '#chat';
import { type HookEvent, invalidField, Json } from '#contracts';
import { type Answer, applyAnswer } from '../../answer.js';
import { defineKind } from '../../kind.js';
import { admitsGroup, eventWarnings, idWarnings, isIncomingChat, isOwnMessage, ownWordsOf } from './incoming.js';
import { ReactionConfig } from './reaction.config.js';

/** More than a platform puts in one message. It bounds the search, which runs on the event loop. */
const SEARCHED_LENGTH = 8192;

export const reactionKind = defineKind<ReactionConfig>({
  name: 'reaction',
  description: 'Puts an emoji on group messages that hold a keyword.',
  config: ReactionConfig,
  modes: ['blocking'],
  defaultMode: 'blocking',
  local: true,
  // A missing emoji is no reason to lose a message.
  defaults: () => ({ onFailure: 'allow' }),
  check({ config, events }) {
    for (const [index, { keywords, emoji }] of config.reactions.entries()) {
      const path = `config.reactions[${index}]`;
      refuseBlank(emoji, `${path}.emoji`);
      for (const [at, keyword] of keywords.entries()) refuseBlank(fold(keyword), `${path}.keywords[${at}]`);
    }
    return [...eventWarnings('reaction', events), ...idWarnings('config.groups', config.groups)];
  },
  policy(config) {
    const answer = compile(config);
    return { judge: (event, _texts, _timeoutMs, limits) => applyAnswer(event, answer(event), limits) };
  },
  // The chain uses the policy; a test of the hook shows this.
  decide: ({ config, envelope }) => ({ answer: Json.of(compile(config)(envelope.event)) }),
});

function compile({ groups, reactions }: ReactionConfig): (event: HookEvent) => Answer {
  const choices = reactions.map(({ keywords, emoji }) => ({
    keywords: keywords.map(fold),
    answer: { metadata: Json.of({ reaction: emoji.trim() }) },
  }));
  return (event) => {
    const { metadata } = event;
    if (!isIncomingChat(event) || !isGroupMessage(metadata) || isOwnMessage(metadata)) return {};
    if (!admitsGroup(groups, metadata)) return {};
    // Cut twice: folding can make one character eighteen.
    const text = fold(ownWordsOf(event).slice(0, SEARCHED_LENGTH)).slice(0, SEARCHED_LENGTH);
    return choices.find(({ keywords }) => keywords.some((keyword) => text.includes(keyword)))?.answer ?? {};
  };
}

/** Upper case comes last, since it alone has one form for σ and ς, and for ß and ss. Keyboards differ on U+FE0F. */
function fold(text: string): string {
  return text.normalize('NFKC').toLowerCase().toUpperCase().replaceAll('\uFE0F', '');
}

function refuseBlank(text: string, path: string): void {
  if (text.trim() === '') throw invalidField(path, `${path} must not be blank`);
}

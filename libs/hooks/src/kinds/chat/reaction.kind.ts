import { isGroupMessage } from '#chat';
import { type HookEvent, Identifier, invalidField, item, Json, List } from '#contracts';
import { type Answer, applyAnswer } from '../../answer.js';
import { defineKind } from '../../kind.js';
import {
  eventWarnings,
  IdList,
  idWarnings,
  isBotMessage,
  isIncomingChat,
  listAllowsGroup,
  unquotedText,
} from './incoming.js';

export class KeywordReaction {
  // Identifiers, since 666 is a keyword and 76 is an emoji on QQ.
  @List({
    description: 'Any of these, anywhere in the text, in any case or width.',
    of: item.identifier({ max: 100 }),
    min: 1,
    max: 20,
  })
  keywords!: string[];

  @Identifier({ description: "The emoji, or the platform's number for it.", max: 64, example: '👍' })
  emoji!: string;
}

export class ReactionConfig {
  @IdList('The groups to react in, by `groupId`. Empty: every group.')
  groups?: string[];

  @List({
    description: 'The first of these that matches is used.',
    of: item.nested(() => KeywordReaction),
    min: 1,
    max: 100,
  })
  reactions!: KeywordReaction[];
}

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
      rejectBlank(emoji, `${path}.emoji`);
      for (const [at, keyword] of keywords.entries()) rejectBlank(foldCase(keyword), `${path}.keywords[${at}]`);
    }
    return [...eventWarnings('reaction', events), ...idWarnings('config.groups', config.groups)];
  },
  policy(config) {
    const answer = compile(config);
    return { evaluate: (event, _texts, _timeoutMs, limits) => applyAnswer(event, answer(event), limits) };
  },
  // The chain uses the policy. This is for the route that tests a hook.
  decide: ({ config, envelope }) => ({ answer: Json.of(compile(config)(envelope.event)) }),
});

function compile({ groups, reactions }: ReactionConfig): (event: HookEvent) => Answer {
  const choices = reactions.map(({ keywords, emoji }) => ({
    keywords: keywords.map(foldCase),
    answer: { metadata: Json.of({ reaction: emoji.trim() }) },
  }));
  return (event) => {
    const { metadata } = event;
    if (!isIncomingChat(event) || !isGroupMessage(metadata) || isBotMessage(metadata)) return {};
    if (!listAllowsGroup(groups, metadata)) return {};
    // Truncated twice, because normalising can expand one character to eighteen.
    const text = foldCase(unquotedText(event).slice(0, SEARCHED_LENGTH)).slice(0, SEARCHED_LENGTH);
    return choices.find(({ keywords }) => keywords.some((keyword) => text.includes(keyword)))?.answer ?? {};
  };
}

/** Upper case comes last, since it alone has one form for σ and ς, and for ß and ss. Keyboards differ on U+FE0F. */
function foldCase(text: string): string {
  return text.normalize('NFKC').toLowerCase().toUpperCase().replaceAll('\uFE0F', '');
}

function rejectBlank(text: string, path: string): void {
  if (text.trim() === '') throw invalidField(path, `${path} must not be blank`);
}

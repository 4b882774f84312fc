import { Identifier, item, List } from '#contracts';
import { IdList } from './incoming.js';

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

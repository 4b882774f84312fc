import { KINDS } from '#hooks';
import { agentFixture } from './agent.js';
import { cardFixture } from './card.js';
import { echoFixture, reactionFixture, whitelistFixture } from './chat.js';
import { fixtureFromExample, type KindFixture } from './fixture.js';
import { httpFixture } from './http.js';
import { openVikingFixture } from './openviking.js';
import { promptFixture } from './prompt.js';
import { ruleFixture } from './rule.js';
import { scriptFixture } from './script.js';

const WRITTEN: KindFixture[] = [
  agentFixture,
  cardFixture,
  echoFixture,
  httpFixture,
  openVikingFixture,
  promptFixture,
  reactionFixture,
  ruleFixture,
  scriptFixture,
  whitelistFixture,
];

const others = KINDS.filter(({ name }) => !WRITTEN.some(({ kind }) => kind === name));

export const FIXTURES = [...WRITTEN, ...others.flatMap((kind) => fixtureFromExample(kind) ?? [])];

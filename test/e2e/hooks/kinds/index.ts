import { agentFixture } from './agent.js';
import { cardFixture } from './card.js';
import { echoFixture, reactionFixture, whitelistFixture } from './chat.js';
import type { KindFixture } from './fixture.js';
import { httpFixture } from './http.js';
import { openVikingFixture } from './openviking.js';
import { promptFixture } from './prompt.js';
import { ruleFixture } from './rule.js';
import { scriptFixture } from './script.js';

export const FIXTURES: KindFixture[] = [
  // One line for each kind.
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

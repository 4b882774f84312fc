import type { Action } from './action.js';
import { agentAction } from './agent.action.js';
import { httpAction } from './http.action.js';
import { scriptAction } from './script.action.js';
import { speechAction } from './speech.action.js';
import { textAction } from './text.action.js';

/** Every kind of command. Validation and the OpenAPI document follow from this list. */
export const ACTIONS: readonly Action[] = [textAction, scriptAction, httpAction, agentAction, speechAction];

export function actionNamed(name: string): Action {
  const action = ACTIONS.find((candidate) => candidate.name === name);
  if (!action) throw new Error(`this release has no kind of command "${name}"`);
  return action;
}

import { type HookEvent, Json, newId } from '#contracts';

/** Stands for the event that some text belongs with, so that the rules' filters can be judged. */
export function eventAbout(type: string, known: Partial<HookEvent> & Pick<HookEvent, 'actor'>): HookEvent {
  const empty = { sessionKey: null, metadata: Json.EMPTY_OBJECT, data: Json.EMPTY_OBJECT, reply: null, verdict: null };
  return { id: newId('evt'), type, timestamp: new Date().toISOString(), ...empty, ...known };
}

// What the proxy must know of a provider's wire format: where a request and an answer hold text, and how to write the
// few answers that Hookline gives itself. Everything that a format does not name is passed on, redacted.

import type { ConnectionKind, Json, JsonObject } from '#contracts';
import type { Usage } from '#llm';
import type { Path } from './json-path.js';

export type PartKind = 'system' | 'user' | 'result' | 'answer' | 'thinking' | 'call';

/** A piece of a conversation that hooks judge as one event. */
export interface Part {
  kind: PartKind;
  /** A message's content, a tool's input or its output. */
  value: Json;
  /** On a call and its result. A result usually names no tool. */
  callId?: string;
  toolName?: string;
  isError?: boolean;
}

export interface RequestPart extends Part {
  /** Where its message holds it. */
  path: Path;
  /** The value in the form that the client used. `current` is what is at the path. */
  restore(value: Json, current: Json | undefined): Json;
}

/** A field of a request that makes text travel where the hooks on these events cannot follow it. */
export interface BlindSpot {
  field: string;
  /** Unset: it is refused even with no hooks. */
  eventTypes?: readonly string[];
  why: string;
}

/** `other`: text that is streamed but raises no event, such as the input of a tool that the provider runs. */
export type BlockKind = 'answer' | 'thinking' | 'call' | 'other';

/** A place in a frame that holds text of one block of the answer. */
export interface Slot {
  /** Names the block. */
  key: string;
  kind: BlockKind;
  path: Path;
  /** A reader leaves it empty for a `value`, whose exact text only the frame has. */
  text: string;
  /** `piece`: the text adds to the block. `whole`: it is all of it. `value`: the same, as JSON and not in a string. */
  form: 'piece' | 'whole' | 'value';
}

/** A place in a frame that belongs to a tool call. */
export interface CallMention {
  key: string;
  /** Empty: the whole frame. */
  path: Path;
  id?: string;
  name?: string;
  /** Its input is free text, not JSON. */
  takesText?: boolean;
}

/** What a frame holds. A frame is one event of a stream, or the whole of an answer that is not streamed. */
export interface Reading {
  slots: Slot[];
  calls?: CallMention[];
  /** Blocks that get no more text. */
  ends?: string[];
  /** Signatures of blocks, which do not hold once the text has changed. */
  signatures?: { key: string; path: Path }[];
  /** It has fields that may hold other text. */
  hasExtras?: boolean;
  /** Text that no hook will judge: a second copy of the answer, or what an error quotes of it. It goes if hooks change that. */
  unjudged?: Path[];
  /** `last`: it tells the client that the answer is complete. `idle`: it only keeps the connection open. */
  role?: 'last' | 'error' | 'idle';
}

export interface Frame {
  /** The name of a server-sent event. */
  event?: string;
  data: string;
}

export interface ReadFrame extends Frame {
  reading: Reading;
}

/** Reads the frames of one answer, in order. */
export interface AnswerReader {
  /** As far as the provider has told it. */
  usage?: Usage;
  /** Set if the provider keeps the answer, so that a later request can name it in place of the history. */
  storedId?: string;
  readWhole(body: JsonObject): Reading;
  read(frame: JsonObject): Reading;
  /** A frame that adds this text to a block that has been streaming. */
  piece(key: string, text: string): Frame;
  /** The frames without these calls, and with the reason for each as text. */
  refuseCalls(frames: ReadFrame[], reasons: ReadonlyMap<string, string>, leavesCalls: boolean): Frame[];
}

/** An answer that Hookline gives in the model's place. */
export interface OwnAnswer {
  /** Starts with OWN_MARK. */
  id: string;
  model: string;
  text: string;
  isRefusal?: boolean;
}

export interface RequestFormat {
  name: string;
  connectionKind: ConnectionKind;
  /** The field of a request that lists the messages. */
  listField: string;
  /** That list holds plain texts. */
  listsTexts?: boolean;
  /** The parts in a request's other fields, such as a system prompt. */
  partsOfHead(head: Json): RequestPart[];
  partsOf(message: Json): RequestPart[];
  isModelTurn: (message: Json) => boolean;
  /** Takes out of an earlier turn what the provider would refuse because hooks changed it. Undefined drops it. */
  mendTurn?: (judged: Json, original: Json, next: Json | undefined) => Json | undefined;
  blindSpots(body: Json): BlindSpot[];
}

export interface Format extends RequestFormat {
  reader(): AnswerReader;
  answer(answer: OwnAnswer): object;
  streamedAnswer(answer: OwnAnswer): Frame[];
  errorFrame(error: ProxyError): Frame;
}

export interface ProxyError {
  status: number;
  code: string;
  message: string;
}

/** In the ids and signatures that Hookline makes, so that they are known when a client sends them back. */
export const OWN_MARK = 'hookline0';

export const ANSWER_TYPES = ['message.send', 'message.generate'];

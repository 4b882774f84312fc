import { ToolError } from '../tool-error.js';

/** A tool as its server lists it. */
export interface RemoteTool {
  name: string;
  description: string;
  /** JSON text. */
  inputSchema: string;
  readOnly: boolean;
  /** It runs only as a task: the call starts it, and its result is fetched later. */
  isTask: boolean;
}

export interface ToolList {
  tools: RemoteTool[];
  /** The entries that are no usable tool. `name` is unset if an entry has none. */
  leftOut: { name?: string; reason: string }[];
  /** How long it may be used before the server is asked again. */
  keepMs: number;
}

/** The server's own answer, as an HTTP status or else a JSON-RPC code. Only such a failure's message may quote it. */
export class ServerRefusal extends ToolError {
  constructor(
    { kind, message, hadNoEffect }: ToolError,
    readonly answer: { status?: number; code?: number },
  ) {
    super(kind, message, { hadNoEffect });
  }
}

/** The server no longer knows the session, and so did nothing with the request. */
export class SessionLost extends ServerRefusal {}

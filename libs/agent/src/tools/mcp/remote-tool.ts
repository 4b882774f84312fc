import { ToolError } from '../tool-error.js';

/** A tool as its server lists it. */
export interface RemoteTool {
  name: string;
  description: string;
  /** JSON text. */
  inputSchema: string;
  readOnly: boolean;
}

/** The server no longer knows the session, and so did nothing with the request. */
export class SessionLost extends ToolError {}

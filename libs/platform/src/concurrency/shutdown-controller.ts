/** Aborts as soon as the process begins to stop, so that long polls and streams can end before they are cut off. */
export class ShutdownController extends AbortController {}

export type SpanAttributes = Record<string, string | number | undefined>;

export interface SpanStart {
  name: string;
  kind: 'server' | 'client';
  /** A W3C `traceparent`. Without a valid one the span begins a trace. */
  parent?: string;
  /** Ids and outcomes only, never payloads, addresses or secrets. */
  attributes: SpanAttributes;
}

export interface Span {
  /** Names this span as the parent of another, in any process. */
  traceparent: string;
  end(failed: boolean, attributes?: SpanAttributes): void;
}

export interface Tracer {
  start(span: SpanStart): Span;
  close(): Promise<void>;
}

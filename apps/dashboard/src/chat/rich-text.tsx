import { lazy, memo, type ReactNode, Suspense, useDeferredValue } from 'react';

/** A text is read anew with each piece that arrives, so a longer one stays plain. */
const MAX_MARKDOWN_LENGTH = 100_000;

function Plain({ text }: { text: string }): ReactNode {
  return <p className="chat-plain">{text}</p>;
}

const Markdown = memo(lazy(() => import('./markdown.js').catch(() => ({ default: Plain }))));

/** Markdown, which shows as plain text until the lexer has loaded. */
export function RichText({ text }: { text: string }): ReactNode {
  const shown = useDeferredValue(text);
  if (shown.length > MAX_MARKDOWN_LENGTH) return <Plain text={shown} />;
  return (
    <Suspense fallback={<Plain text={text} />}>
      <Markdown text={shown} />
    </Suspense>
  );
}

import markdownIt, { type Token } from 'markdown-it';
import { createElement, Fragment, type ReactNode } from 'react';
import { Code } from '../ui/index.js';

const lexer = markdownIt({ html: false, linkify: true });
// Otherwise `notes.md` and `main.py` would be linked as host names.
lexer.linkify.set({ fuzzyLink: false, fuzzyEmail: false });

/** Builds React elements from the tokens, so no text is ever parsed as HTML. */
export default function Markdown({ text }: { text: string }): ReactNode {
  return <div className="chat-markdown">{renderTokens(lexer.parse(text, {}))}</div>;
}

function renderTokens(tokens: Token[]): ReactNode {
  const outer: { opening: Token; siblings: ReactNode[] }[] = [];
  let siblings: ReactNode[] = [];
  for (const token of tokens) {
    if (token.nesting === 1) {
      outer.push({ opening: token, siblings });
      siblings = [];
    } else if (token.nesting === -1) {
      const parent = outer.pop()!;
      parent.siblings.push(renderContainer(parent.opening, createElement(Fragment, null, ...siblings)));
      siblings = parent.siblings;
    } else {
      const inLink = outer.some(({ opening }) => opening.tag === 'a');
      siblings.push(renderLeaf(token, inLink));
    }
  }
  return createElement(Fragment, null, ...siblings);
}

function renderContainer(token: Token, children: ReactNode): ReactNode {
  const { tag, type, hidden } = token;
  if (hidden) return children;
  if (tag === 'a') return renderLink(token.attrGet('href'), children);
  if (tag === 'ol') return <ol start={Number(token.attrGet('start') ?? 1)}>{children}</ol>;
  // h1 and h2 are reserved for the page itself.
  if (type === 'heading_open') return createElement(tag < 'h3' ? 'h3' : 'h4', null, children);
  if (tag !== 'table') return createElement(tag, { 'data-align': token.attrGet('style') }, children);
  return (
    <div className="chat-table" role="group" aria-label="Table" tabIndex={0}>
      <table>{children}</table>
    </div>
  );
}

function renderLeaf(token: Token, inLink: boolean): ReactNode {
  switch (token.type) {
    case 'inline':
      return renderTokens(token.children ?? []);
    case 'fence':
    case 'code_block':
      return <Code label="code" text={token.content.replace(/\n$/, '')} />;
    case 'code_inline':
      return <code>{token.content}</code>;
    case 'softbreak':
    case 'hardbreak':
      return <br />;
    case 'hr':
      return <hr />;
    case 'image':
      // Images are never loaded: the URL could leak whatever the model has read.
      return renderLink(inLink ? null : token.attrGet('src'), token.content ? `Image: ${token.content}` : 'Image');
    default:
      return token.content;
  }
}

function renderLink(address: unknown, children: ReactNode): ReactNode {
  if (typeof address !== 'string' || !/^https?:\/\//i.test(address)) return children;
  return (
    <a href={address} title={address} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

import { type ReactNode, useEffect, useMemo, useState } from 'react';
import { Link } from 'react-router';
import { escapeControls } from '#contracts/display';
import { prettyPrint } from '../api/exact.js';
import { Button, CopyButton } from './button.js';
import { formatCount, formatRelative, formatTime } from './format.js';
import { Callout } from './layout.js';

const TICK_MS = 10_000;
const PREVIEW_LENGTH = 20_000;
const JSON_TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*"?:?|-?\d[\d.eE+-]*|true|false|null)/;

/** Renders the component again at this interval. */
function useTicks(everyMs: number): void {
  const [, setTicks] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), everyMs);
    return (): void => clearInterval(timer);
  }, [everyMs]);
}

export function Time({ value, exact }: { value: string; exact?: boolean }): ReactNode {
  useTicks(TICK_MS);
  return (
    <time dateTime={value} title={exact ? value : formatTime(value)}>
      {exact ? formatTime(value) : formatRelative(value, Date.now())}
    </time>
  );
}

export function Id({ value, to }: { value: string; to?: string }): ReactNode {
  return (
    <span className="id">
      <code className="truncate">{to ? <Link to={to}>{value}</Link> : value}</code>
      <CopyButton text={value} label={value} />
    </span>
  );
}

/** Escapes control characters, which could reorder the text. With `json`, the text is indented and highlighted. */
export function Code({ label, text, json }: { label: string; text: string; json?: boolean }): ReactNode {
  const [whole, setWhole] = useState(false);
  const laidOut = useMemo(() => escapeControls(json ? prettyPrint(text) : text), [json, text]);
  const head = laidOut.slice(0, PREVIEW_LENGTH);
  const rest = laidOut.slice(PREVIEW_LENGTH);
  return (
    <div className="code">
      <pre role="group" aria-label={label} tabIndex={0}>
        {json ? head.split(JSON_TOKEN).map(highlightToken) : head}
        {whole && rest}
      </pre>
      <span className="code-copy">
        <CopyButton text={text} label={label} />
      </span>
      {rest && !whole && (
        <Button small variant="ghost" onClick={() => setWhole(true)}>
          Show {formatCount(rest.length)} more characters
        </Button>
      )}
    </div>
  );
}

function highlightToken(piece: string, at: number): ReactNode {
  if (at % 2 === 0) return piece;
  const kind = piece.startsWith('"') ? (piece.endsWith('":') ? 'key' : 'text') : 'literal';
  return (
    <span key={at} data-token={kind}>
      {piece}
    </span>
  );
}

/** The same code in several languages, of which one is shown. */
export function Snippets({ label, snippets }: { label: string; snippets: Record<string, string> }): ReactNode {
  const languages = Object.keys(snippets);
  const [chosen = '', setChosen] = useState(languages[0]);
  return (
    <div className="stack snippets">
      <div className="row" role="group" aria-label="Language">
        {languages.map((language) => (
          <Button key={language} small aria-pressed={language === chosen} onClick={() => setChosen(language)}>
            {language}
          </Button>
        ))}
      </div>
      <Code label={`${chosen} code ${label}`} text={snippets[chosen] ?? ''} />
    </div>
  );
}

/** A newly created key or secret. */
export function Secret({ label, value }: { label: string; value: string }): ReactNode {
  return (
    <>
      <Callout tone="warning">Copy the {label} now. It is not shown again.</Callout>
      <Code label={label} text={value} />
    </>
  );
}

/** The `secret` of a hook or an endpoint, which for Ed25519 signatures is a public key. */
export function VerifyingKey({ value }: { value: string }): ReactNode {
  if (!value.startsWith('whpk_')) return <Secret label="signing secret" value={value} />;
  return (
    <>
      <p>The receiver verifies signatures with this public key.</p>
      <Code label="public key" text={value} />
    </>
  );
}

/** A description from the API, in which backticks mark code. */
export function ApiDescription({ text }: { text: string }): ReactNode {
  return text.split('`').map((piece, at) => (at % 2 === 1 ? <code key={at}>{piece}</code> : piece));
}

/** Whole seconds, never below 0. */
export function useSecondsLeft(until: string): number {
  useTicks(1000);
  return Math.max(0, Math.ceil((Date.parse(until) - Date.now()) / 1000));
}

export function Countdown({ until }: { until: string }): ReactNode {
  const left = useSecondsLeft(until);
  const [hours, minutes] = [Math.floor(left / 3600), Math.floor(left / 60) % 60];
  return (
    <time dateTime={until} title={formatTime(until)}>
      {hours > 0 ? `${hours} h ${minutes} min` : `${minutes > 0 ? `${minutes} min ` : ''}${left % 60} s`}
    </time>
  );
}

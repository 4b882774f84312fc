import { AudioLines, FileText, Image, Puzzle } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { Button } from '../../ui/index.js';
import { type ContentPart, previewParts, readParts } from './content-parts.js';

const PREVIEW_PARTS = 20;
const PREVIEW_LENGTH = 2000;
const ICONS = { image: Image, audio: AudioLines, file: FileText, other: Puzzle };

/** A message's text, with a label for each part that is not text. */
export function MessageContent({ content, className }: { content: unknown; className: string }): ReactNode {
  const [whole, setWhole] = useState(false);
  const parts = useMemo(() => readParts(content), [content]);
  const preview = whole ? undefined : previewParts(parts, PREVIEW_PARTS, PREVIEW_LENGTH);
  return (
    <div className={`moment-content ${className}`}>
      {(preview ?? parts).map(renderPart)}
      {parts.length === 0 && <span className="muted">No text</span>}
      {preview && (
        <Button small onClick={() => setWhole(true)}>
          Show all
        </Button>
      )}
      {parts.some((part) => part.kind === 'text' && part.cutNote) && (
        <small className="muted">It was too long to store whole.</small>
      )}
    </div>
  );
}

function renderPart(part: ContentPart, at: number): ReactNode {
  if (part.kind === 'text') {
    return (
      <p key={at}>
        {part.text}
        {part.cutNote && <span className="muted">{part.cutNote}</span>}
      </p>
    );
  }
  const Icon = ICONS[part.kind];
  return (
    <span key={at} className="bar moment-attachment">
      <Icon />
      <strong className="truncate">{part.label}</strong>
      {part.detail && <span className="muted truncate">{part.detail}</span>}
    </span>
  );
}

import { ArrowDown } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { Button } from '../ui/index.js';

const NEAR_PX = 24;

/** Keeps the end in view as its content grows, unless the reader has left it. A change of `jump` goes back there. */
export function Scroller({ jump, children }: { jump: unknown; children: ReactNode }): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const lastTop = useRef(0);
  const [away, setAway] = useState(false);

  function toEnd(): void {
    const element = frame.current!;
    following.current = true;
    element.scrollTop = element.scrollHeight;
    lastTop.current = element.scrollTop;
    setAway(false);
  }

  function onScroll(): void {
    const { scrollTop, scrollHeight, clientHeight } = frame.current!;
    // Our own move to the end is reported a frame late, when the reader may have just left.
    if (scrollTop === lastTop.current) return;
    const left = scrollHeight - scrollTop - clientHeight;
    // Growth alone also leaves the end out of view, so only a move upwards means that the reader has left.
    if (scrollTop < lastTop.current && left > 1) following.current = false;
    else if (left < NEAR_PX) following.current = true;
    lastTop.current = scrollTop;
    setAway(!following.current);
  }

  useEffect(toEnd, [jump]);
  useEffect(() => {
    const element = frame.current!;
    const observer = new ResizeObserver(() => frame.current && following.current && toEnd());
    for (const watched of [element, ...element.children]) observer.observe(watched);
    // What the reader unfolds should stay where it is.
    const hold = ({ target }: Event): void => {
      const fold = (target as Element).closest('summary')?.parentElement;
      if (!(fold instanceof HTMLDetailsElement) || fold.open || element.scrollHeight <= element.clientHeight) return;
      following.current = false;
      setAway(true);
    };
    const leave = ({ deltaY }: WheelEvent): void => {
      if (deltaY >= 0 || element.scrollTop === 0) return;
      following.current = false;
      setAway(true);
    };
    element.addEventListener('click', hold);
    // Not passive: the browser would scroll first, and text that arrives before it says so would pull the reader back.
    element.addEventListener('wheel', leave, { passive: false });
    return (): void => {
      observer.disconnect();
      element.removeEventListener('click', hold);
      element.removeEventListener('wheel', leave);
    };
  }, []);

  return (
    <div className="chat-scroller">
      <div ref={frame} className="chat-log" role="log" aria-label="Conversation" tabIndex={0} onScroll={onScroll}>
        <div className="chat-turns">{children}</div>
      </div>
      {away && <Button icon={ArrowDown} aria-label="Go to the end" onClick={toEnd} />}
    </div>
  );
}

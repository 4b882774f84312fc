import { ArrowDown } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { Button } from '../ui/index.js';

const NEAR_END_PX = 24;

/** Scrolls to the end as content grows, unless the user has scrolled up. A new `resetKey` jumps back to the end. */
export function AutoScroll({ resetKey, children }: { resetKey: unknown; children: ReactNode }): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const lastTop = useRef(0);
  const [isScrolledUp, setScrolledUp] = useState(false);

  function scrollToEnd(): void {
    const element = container.current!;
    following.current = true;
    element.scrollTop = element.scrollHeight;
    lastTop.current = element.scrollTop;
    setScrolledUp(false);
  }

  function onScroll(): void {
    const { scrollTop, scrollHeight, clientHeight } = container.current!;
    // Ignore our own scroll: its event comes a frame late, when the user may have just scrolled up.
    if (scrollTop === lastTop.current) return;
    const left = scrollHeight - scrollTop - clientHeight;
    // Growing content also moves the end out of view, so only scrolling up stops the following.
    if (scrollTop < lastTop.current && left > 1) following.current = false;
    else if (left < NEAR_END_PX) following.current = true;
    lastTop.current = scrollTop;
    setScrolledUp(!following.current);
  }

  useEffect(scrollToEnd, [resetKey]);
  useEffect(() => {
    const element = container.current!;
    const observer = new ResizeObserver(() => container.current && following.current && scrollToEnd());
    for (const watched of [element, ...element.children]) observer.observe(watched);
    // A section that the user expands should not scroll away.
    const stopOnExpand = ({ target }: Event): void => {
      const fold = (target as Element).closest('summary')?.parentElement;
      if (!(fold instanceof HTMLDetailsElement) || fold.open || element.scrollHeight <= element.clientHeight) return;
      following.current = false;
      setScrolledUp(true);
    };
    const stopOnWheelUp = ({ deltaY }: WheelEvent): void => {
      if (deltaY >= 0 || element.scrollTop === 0) return;
      following.current = false;
      setScrolledUp(true);
    };
    element.addEventListener('click', stopOnExpand);
    // A passive listener runs after the scroll, and text that arrives in between would pull the user back down.
    element.addEventListener('wheel', stopOnWheelUp, { passive: false });
    return (): void => {
      observer.disconnect();
      element.removeEventListener('click', stopOnExpand);
      element.removeEventListener('wheel', stopOnWheelUp);
    };
  }, []);

  return (
    <div className="chat-scroller">
      <div ref={container} className="chat-log" role="log" aria-label="Conversation" tabIndex={0} onScroll={onScroll}>
        <div className="chat-turns">{children}</div>
      </div>
      {isScrolledUp && <Button icon={ArrowDown} aria-label="Go to the end" onClick={scrollToEnd} />}
    </div>
  );
}

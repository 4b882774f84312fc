import { type RefObject, useEffect, useRef } from 'react';
import { NavigationType, useLocation, useNavigationType } from 'react-router';

/** Does for a new page what a browser does when it loads one: starts at the top, with the focus there. */
export function useArrival(): RefObject<HTMLElement | null> {
  const main = useRef<HTMLElement>(null);
  const { pathname } = useLocation();
  const how = useNavigationType();
  const last = useRef(pathname);
  useEffect(() => {
    if (pathname === last.current) return;
    last.current = pathname;
    // Going back, the browser restores the place itself.
    if (how !== NavigationType.Pop) scrollTo(0, 0);
    // A tab that was just chosen, or a field that took the focus, keeps it.
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
  }, [pathname, how]);
  return main;
}

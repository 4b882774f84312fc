import { useLocation, useParams } from 'react-router';

/** The route's `:id`, exactly. The router's own reading turns a "%2F" that is part of the text into "/". */
export function usePathId(): string {
  const { id = '' } = useParams();
  const segments = useLocation().pathname.split('/').map(decoded);
  return segments.findLast((segment) => segment.replaceAll('%2F', '/') === id) ?? id;
}

function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    // A lone "%" in an address that was typed.
    return segment;
  }
}

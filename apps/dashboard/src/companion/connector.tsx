import { Crosshair } from 'lucide-react';
import { type PointerEvent, type ReactNode, useRef } from 'react';
import { Button } from '../ui/index.js';
import { act } from './local.js';

const DRAG_PIXELS = 4;

/** The agent follows the drag, since a page sees nothing outside its window. A mere click or Enter calls `onPick`. */
export function Connector({ pointing, onPick }: { pointing: boolean; onPick: () => void }): ReactNode {
  const pressedAt = useRef<{ x: number; y: number }>(undefined);
  function press({ button, currentTarget, pointerId, screenX, screenY }: PointerEvent): void {
    if (button !== 0) return;
    pressedAt.current = { x: screenX, y: screenY };
    currentTarget.setPointerCapture(pointerId);
    void act({ action: 'point' });
  }
  return (
    <Button
      small
      icon={Crosshair}
      data-connector
      aria-pressed={pointing}
      onPointerDown={press}
      onClick={({ detail, screenX, screenY }) => {
        const from = detail > 0 && pressedAt.current;
        if (!from || Math.hypot(screenX - from.x, screenY - from.y) < DRAG_PIXELS) onPick();
      }}
    >
      {pointing ? 'Release on a window; Esc cancels' : 'Drag to a window'}
    </Button>
  );
}

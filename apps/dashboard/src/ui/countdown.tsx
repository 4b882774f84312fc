import { type ReactNode, useEffect, useState } from 'react';
import { formatTime } from './format.js';

/** Whole seconds, never below 0. */
export function useSecondsLeft(until: string): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return (): void => clearInterval(timer);
  }, []);
  return Math.max(0, Math.ceil((Date.parse(until) - now) / 1000));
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

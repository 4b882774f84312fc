/** When a hook counts as down. Workers apply the same thresholds in SQL, so that they hold across processes. */
export const BREAKER_THRESHOLDS = {
  /** Opens after this many failures in a row that lasted `streakMs`: a short burst is left to the retry schedule. */
  failures: 20,
  streakMs: 3000,
  /** Opens after this many, however fast they came. */
  floodFailures: 250,
  /** Probes are a tenth of the outage apart, within these bounds. */
  minProbeMs: 1000,
  maxProbeMs: 10_000,
} as const;

/**
 * Fails fast while a blocking hook is down, so that callers do not wait for its timeout. Lets occasional probes
 * through.
 */
export class CircuitBreaker {
  private failuresInRow = 0;
  private failingSince = 0;
  private probeAt?: number;

  allowsCall(now: number): boolean {
    if (this.probeAt === undefined) return true;
    if (now < this.probeAt) return false;
    this.probeAt =
      now +
      Math.min(Math.max((now - this.failingSince) / 10, BREAKER_THRESHOLDS.minProbeMs), BREAKER_THRESHOLDS.maxProbeMs);
    return true;
  }

  succeeded(): void {
    this.failuresInRow = 0;
    this.probeAt = undefined;
  }

  failed(now: number): void {
    if (this.failuresInRow++ === 0) this.failingSince = now;
    const lasting =
      this.failuresInRow >= BREAKER_THRESHOLDS.failures && now - this.failingSince >= BREAKER_THRESHOLDS.streakMs;
    if (lasting || this.failuresInRow >= BREAKER_THRESHOLDS.floodFailures)
      this.probeAt ??= now + BREAKER_THRESHOLDS.minProbeMs;
  }
}

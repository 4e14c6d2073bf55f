import type { Policy } from './routes';

const LONGEST_DELAY = 600_000;

/** Doubles with each failure. Up to a quarter is added by chance, so that what failed together spreads out. */
export function retryDelay({ retryDelay: first }: Pick<Policy, 'retryDelay'>, failures: number): number {
  const longest = Math.max(LONGEST_DELAY, first) / 1.25;
  const doubled = Math.max(first, Math.min(first * 2 ** Math.min(Math.max(failures - 1, 0), 40), longest));
  return Math.round(doubled * (1 + Math.random() / 4));
}

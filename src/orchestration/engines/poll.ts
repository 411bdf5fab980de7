const POLL_MS = 200;

/**
 * Calls `look` until the returned function is called. Other Hive commands reach the owner of a run through the store,
 * which works across terminals and on every platform.
 */
export function pollStore(look: () => void): () => void {
  const timer = setInterval(() => {
    try {
      look();
    } catch {
      // The run's next write meets the same broken store, and reports it.
    }
  }, POLL_MS);
  return () => clearInterval(timer);
}

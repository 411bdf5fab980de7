'use strict';

/**
 * @typedef {(report: import('../protocol.ts').Report) => void} Tell
 * @typedef {(rules: import('../protocol.ts').Rules, command: string[], env: NodeJS.ProcessEnv, tell: Tell) => void} Supervise
 */

const MEASURE_EVERY_MS = 50;

/**
 * Returns a function that reports each new peak, and says whether it is over the cap.
 * @param {number} cap
 * @param {Tell} tell
 * @returns {(bytes: number) => boolean}
 */
function memoryWatch(cap, tell) {
  let peak = 0;
  return (bytes) => {
    if (bytes > peak) tell({ peakBytes: bytes, outOfMemory: bytes > cap });
    peak = Math.max(peak, bytes);
    return bytes > cap;
  };
}

module.exports = { MEASURE_EVERY_MS, memoryWatch };

// node:test and mocha announce their results as events. The first emitter to do so is the check's own runner.
'use strict';
const EventEmitter = require('node:events');

/** @typedef {(event: string | symbol, ...args: any[]) => void} Listener */
/** @typedef {(emitter: any, event: string | symbol, first: any) => Listener | undefined} Recognizer */

/** @type {Recognizer[]} */
const recognizers = [];
/** @type {{ emitter?: unknown, listener?: Listener } | undefined} */
let found;

function interceptEvents() {
  /** @type {{ emit(event: string | symbol, ...args: any[]): boolean }} */
  const prototype = EventEmitter.prototype;
  const { emit } = prototype;
  prototype.emit = function (event, ...rest) {
    for (const recognize of recognizers) {
      const listener = found ? undefined : recognize(this, event, rest[0]);
      if (listener) found = { emitter: this, listener };
    }
    if (found && this === found.emitter) found.listener?.(event, ...rest);
    return emit.call(this, event, ...rest);
  };
}

/** @param {Recognizer} recognize Returns a listener for all events of the emitter, if the emitter is a runner. */
function watchEmitters(recognize) {
  if (recognizers.length === 0) interceptEvents();
  recognizers.push(recognize);
}

/** For a runner that was found in another way. Any later one in this process is a test's fixture. */
function ignoreEmitters() {
  found = {};
}

function hasRunner() {
  return found !== undefined;
}

module.exports = { watchEmitters, ignoreEmitters, hasRunner };

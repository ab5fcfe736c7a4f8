// Connects instrumented modules, in a test's global scope, to the journal.
'use strict';

const { INSERTED, RECORDER } = require('./instrumenter.cjs');
const journal = require('./journal.cjs');
const { followOffspring } = require('./offspring.cjs');
const { plan } = require('./plan.cjs');

if (plan.mode === 'measured') followOffspring(journal.currentPath);

/** @param {typeof globalThis} scope */
function measureIn(scope) {
  if (Object.hasOwn(scope, RECORDER)) return;
  Object.defineProperty(scope, RECORDER, { value: journal.recorder, configurable: true });
  if (plan.mode !== 'discreet') return;
  const { prototype } = scope.Function;
  prototype.toString = new Proxy(prototype.toString, { apply: (show, shown) => show.call(shown).replace(INSERTED, '') });
}

module.exports = { measureIn };

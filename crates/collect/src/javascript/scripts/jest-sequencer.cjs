// Chooses and orders Jest's test files.
'use strict';

const { arrange, fileName } = require('./plan.cjs');

module.exports = class Sequencer {
  /** @param {any[]} tests */
  sort(tests) {
    const byPath = [...tests].sort((a, b) => (a.path < b.path ? -1 : 1));
    return arrange(byPath, (test) => fileName(test.path, test.context.config.displayName?.name));
  }

  cacheResults() {}
};

// Has the processes and threads that tests start write to the tests' journal.
'use strict';

const { syncBuiltinESMExports } = require('node:module');
const { join } = require('node:path');
const threads = require('node:worker_threads');
const { addPreload, onSpawn, removePreload } = require('./spawning.cjs');

const CHILD = join(__dirname, 'child.cjs');
const JOURNAL = 'TESTSIFT_JOURNAL';

/** @param {() => string | undefined} currentJournal */
function followOffspring(currentJournal) {
  onSpawn((environment) => {
    const journal = currentJournal();
    if (!journal) return;
    environment[JOURNAL] = journal;
    addPreload(environment, CHILD);
  });
  threads.Worker = new Proxy(threads.Worker, {
    construct(Worker, [entry, options], kind) {
      const journal = currentJournal();
      if (journal) {
        threads.setEnvironmentData(JOURNAL, { journal, entry: options?.eval ? undefined : String(entry) });
        const execArgv = [...(options?.execArgv ?? process.execArgv), '--require', CHILD];
        try {
          return Reflect.construct(Worker, [entry, { ...options, execArgv }], kind);
        } catch {
          // A thread inherits some flags that it may not be given. Any other error comes again.
        } finally {
          threads.setEnvironmentData(JOURNAL, /** @type {any} */ (undefined));
        }
      }
      return Reflect.construct(Worker, [entry, options], kind);
    },
  });
  syncBuiltinESMExports();
}

/**
 * What a parent has left for this process or thread. It is then gone, so Node's own threads and
 * the project's code do not find it.
 * @returns {{journal?: string, entry?: string}}
 */
function takeInheritance() {
  if (!threads.isMainThread) {
    const inherited = /** @type {any} */ (threads.getEnvironmentData(JOURNAL));
    threads.setEnvironmentData(JOURNAL, /** @type {any} */ (undefined));
    return inherited ?? {};
  }
  const journal = process.env[JOURNAL];
  delete process.env[JOURNAL];
  removePreload(process.env, CHILD);
  return { journal, entry: process.argv[1] };
}

module.exports = { followOffspring, takeInheritance };

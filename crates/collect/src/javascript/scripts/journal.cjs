// Writes down which test runs, the probes that it reaches, and how it ends.
'use strict';

const { randomUUID } = require('node:crypto');
// Taken apart now, since tests replace these functions and the global ones.
const { closeSync, openSync, writeSync } = require('node:fs');
const { join } = require('node:path');
const { clearInterval, setInterval } = require('node:timers');
const { stripVTControlCharacters } = require('node:util');
const { plan } = require('./plan.cjs');

const { stringify } = JSON;
const clock = process.hrtime.bigint;

/**
 * @typedef {object} Result
 * @property {string} name
 * @property {string[]} suites
 * @property {'passed' | 'failed' | 'skipped'} outcome
 * @property {number} [milliseconds]
 * @property {number} [line]
 * @property {string} [message] With its stack trace.
 */
/** @typedef {{suite: string} | {test: string}} Turn */

const REACHED = 1;
const WRITTEN = 3;
// A test that is stopped keeps the hits that were written. A busy loop gives no timer a chance, so
// they are also written after so many of them.
const FLUSH_MILLISECONDS = 500;
const FLUSH_HITS = 1 << 20;

/** @type {Map<string, Uint8Array>} By the key of their table. */
const tallies = new Map();
/** @type {{path: string, descriptor: number, timer?: NodeJS.Timeout} | undefined} */
let journal;
let hitsUntilFlush = FLUSH_HITS;

function open() {
  const path = join(plan.journals, `${randomUUID()}.jsonl`);
  return { path, descriptor: openSync(path, 'a', 0o600) };
}

/** @param {object | string} record */
function write(record, to = journal) {
  if (to) writeSync(to.descriptor, `${stringify(record)}\n`);
}

function flush(endsTurn = false) {
  hitsUntilFlush = FLUSH_HITS;
  for (const [key, tally] of tallies) {
    const probes = [];
    for (let probe = tally.indexOf(REACHED); probe >= 0; probe = tally.indexOf(REACHED, probe)) {
      probes[probes.length] = probe;
      tally[probe] = WRITTEN;
    }
    if (probes.length > 0) write({ hits: [null, key, probes] });
    if (endsTurn) tally.fill(0);
  }
}

/**
 * Returns the function that an instrumented module calls with each probe that it reaches.
 * @param {string} key
 * @param {number} size How many probes the table has.
 * @returns {(probe: number) => void}
 */
function recorder(key, size) {
  const tally = tallies.get(key) ?? new Uint8Array(size);
  tallies.set(key, tally);
  if (plan.careful) {
    return (probe) => {
      if (tally[probe] === 0) write({ hits: [null, key, [probe]] });
      tally[probe] = WRITTEN;
    };
  }
  return (probe) => {
    tally[probe] |= REACHED;
    if (--hitsUntilFlush === 0) flush();
  };
}

/** @param {string} name */
function beginFile(name) {
  endFile();
  journal = open();
  if (plan.mode !== 'plain') journal.timer = setInterval(flush, FLUSH_MILLISECONDS).unref();
  write({ note: { file: name } });
  write({ begin: { suite: name } });
}

/** @param {Turn} turn */
function begin(turn) {
  flush(true);
  write({ begin: turn });
}

/** @param {Turn} turn */
function end(turn) {
  flush(true);
  write({ end: turn });
}

/** @param {Result} result */
function tidy(result) {
  return { ...result, message: Buffer.from(stripVTControlCharacters(result.message ?? '')).toString() };
}

/**
 * The result serves if the file never gets to its end.
 * @param {Result} result
 */
function endTest(result) {
  end({ test: result.name });
  write({ note: { ended: tidy(result) } });
}

function endFile() {
  if (!journal) return;
  flush(true);
  write('close');
  clearInterval(journal.timer);
  closeSync(journal.descriptor);
  journal = undefined;
}

/**
 * Writes a journal that holds nothing else.
 * @param {object | string} content
 */
function note(content) {
  const to = open();
  write({ note: content }, to);
  write('close', to);
  closeSync(to.descriptor);
}

/**
 * @param {string} file
 * @param {string} path
 * @param {Result[]} tests
 */
function report(file, path, tests) {
  note({ results: { file, path, finished: Number(clock() / 1000n), tests: tests.map(tidy) } });
}

module.exports = {
  recorder,
  beginFile,
  begin,
  end,
  endTest,
  endFile,
  note,
  report,
  currentPath: () => journal?.path,
  /** For a runner that loads every module anew for the next file. */
  forgetModules: () => tallies.clear(),
};

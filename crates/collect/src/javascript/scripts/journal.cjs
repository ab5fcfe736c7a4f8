// Writes down which test runs, the probes that it reaches, and how it ends.
'use strict';

const { randomUUID } = require('node:crypto');
// Taken apart now, since tests replace these functions and the global ones.
const { closeSync, openSync, writeSync } = require('node:fs');
const { join } = require('node:path');
const { stripVTControlCharacters } = require('node:util');
const { plan } = require('./plan.cjs');

const { stringify } = JSON;

/**
 * @typedef {object} Result
 * @property {string} name
 * @property {string[]} suites
 * @property {'passed' | 'failed' | 'skipped'} outcome
 * @property {number} [milliseconds]
 * @property {number} [line]
 * @property {string} [message] With its stack trace.
 */

/** @type {Map<string, Uint32Array>} By the key of their table. */
const counters = new Map();
/** @type {number | undefined} */
let journal;

const open = () => openSync(join(plan.journals, `${randomUUID()}.jsonl`), 'a');

/** @param {object} record */
function write(record, to = journal) {
  if (to !== undefined) writeSync(to, `${stringify(record)}\n`);
}

function flush() {
  for (const [key, counts] of counters) {
    const probes = [];
    for (let probe = 0; probe < counts.length; probe++) {
      if (counts[probe] !== 0) probes[probes.length] = probe;
    }
    if (probes.length > 0) {
      write({ hits: [key, probes] });
      counts.fill(0);
    }
  }
}

/**
 * Counters for instrumented code to raise: those of a table's probes from `first` on.
 * @param {string} key
 * @param {number} size How many probes the table has.
 * @returns {Uint32Array}
 */
function countersOf(key, size, first = 0) {
  const all = counters.get(key) ?? new Uint32Array(size);
  counters.set(key, all);
  const view = all.subarray(first);
  if (!plan.careful) return view;
  return new Proxy(view, {
    get: (_, index) => view[Number(index)],
    set(_, index) {
      if (view[Number(index)] === 0) write({ hits: [key, [first + Number(index)]] });
      view[Number(index)] = 1;
      return true;
    },
  });
}

/** @param {string} name */
function beginFile(name) {
  journal = open();
  write({ file: name });
}

/** @param {string} name */
function enterSuite(name) {
  flush();
  write({ suite: name });
}

/** @param {string} name */
function enterTest(name) {
  flush();
  write({ enter: name });
}

function endFile() {
  flush();
  write({ file: null });
  if (journal !== undefined) closeSync(journal);
  journal = undefined;
}

/** For a runner that loads every module anew for the next file. */
function forgetCounters() {
  counters.clear();
}

/**
 * @param {string} file
 * @param {string} path
 * @param {Result[]} tests
 */
function report(file, path, tests) {
  const plain = (text = '') => Buffer.from(stripVTControlCharacters(text)).toString();
  const to = open();
  const finished = Number(process.hrtime.bigint() / 1000n);
  write({ results: { file, path, finished, tests: tests.map((test) => ({ ...test, message: plain(test.message) })) } }, to);
  closeSync(to);
}

module.exports = { countersOf, beginFile, enterSuite, enterTest, endFile, forgetCounters, report };

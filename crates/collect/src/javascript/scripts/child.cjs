// Loaded into each Node process and thread that a test starts. It may be killed at any time, so it
// writes each hit at once.
'use strict';

const { existsSync, fstatSync, openSync, readFileSync, realpathSync, writeSync } = require('node:fs');
const Module = require('node:module');
const { dirname, join } = require('node:path');
const { pathToFileURL } = require('node:url');
const { RECORDER } = require('./instrumenter.cjs');
const { followOffspring, takeInheritance } = require('./offspring.cjs');

const { nextTick } = process;

/**
 * Returns what `recorder` is in journal.cjs.
 * @param {number} journal
 */
function recorderFor(journal) {
  /** @type {Uint8Array[]} */
  const tallies = [];
  let [knownSize, isAwake] = [0, false];
  const sleep = () => {
    isAwake = false;
  };
  // A server may outlive its test. If others have written meanwhile, it may be working for the next.
  const wake = () => {
    isAwake = true;
    nextTick(sleep);
    const { size } = fstatSync(journal);
    if (size !== knownSize) for (const tally of tallies) tally.fill(0);
    knownSize = size;
  };
  return (/** @type {string} */ key, /** @type {number} */ size) => {
    const tally = new Uint8Array(size);
    tallies.push(tally);
    return (/** @type {number} */ probe) => {
      if (!isAwake) wake();
      if (tally[probe] === 0) knownSize += writeSync(journal, `{"hits":[null,"${key}",[${probe}]]}\n`);
      tally[probe] = 1;
    };
  };
}

/**
 * Whether a program starts as an ES module, or may do so.
 * @param {string} [entry]
 */
function isModule(entry) {
  if (!entry || entry.startsWith('file:') || !existsSync(entry)) return true;
  const file = realpathSync(entry);
  if (/\.[cm][jt]s$/.test(file)) return /\.m.s$/.test(file);
  for (let folder = dirname(file); folder !== dirname(folder); folder = dirname(folder)) {
    const manifest = join(folder, 'package.json');
    if (existsSync(manifest)) return /"type"\s*:\s*"module"/.test(readFileSync(manifest, 'utf8'));
  }
  return false;
}

let followsImports = false;

/** This costs a thread, so it waits until there is a need. */
function followImports() {
  if (followsImports) return;
  followsImports = true;
  Module.register?.(pathToFileURL(join(__dirname, 'imports.mjs')));
}

const { journal, entry } = takeInheritance();
if (journal && existsSync(journal) && process.permission === undefined) {
  Object.defineProperty(globalThis, RECORDER, { value: recorderFor(openSync(journal, 'a')), configurable: true });
  followOffspring(() => journal);
  require('./requires.cjs').followRequires((code) => {
    if (/^(?:import|export)\s|\bimport\s*\(/m.test(code)) followImports();
  });
  if (isModule(entry)) followImports();
}

// Chooses and orders AVA's test files, and passes on its verdicts.
'use strict';

const { join } = require('node:path');
const { pathToFileURL } = require('node:url');
const journal = require('./journal.cjs');
const { plan, arrange, fileName, isNarrow, nameIn } = require('./plan.cjs');
const { arrive, onLoad } = require('./start.cjs');

/** @type {(event: any) => any} From AVA 7 on, an event comes in a wrapping. */
const unwrapped = (event) => event.data ?? event;

/** @param {any} error As AVA has made it fit to leave its worker. */
function describe(error) {
  const details = [...(error.formattedDetails ?? error.values ?? [])].map(({ label, formatted }) => `${label}\n${formatted}`);
  const lines = String(error.stack ?? '').split('\n');
  const frames = lines.filter((line) => /^\s+at /.test(line));
  const heading = error.name ? `${error.name}: ${error.message}`.replace(/: $/, '') : (error.formattedError ?? error.formatted);
  return [heading, ...details, ...frames].filter(Boolean).join('\n');
}

/**
 * Returns a listener to the events of one test file.
 * @param {string} path
 */
function listener(path) {
  const file = fileName(path);
  /** @type {Map<string | undefined, import('./journal.cjs').Result>} By title, and the file's own by none. */
  const results = new Map();
  /** @type {(title: string | undefined, outcome: 'passed' | 'failed' | 'skipped', milliseconds?: number, message?: string) => void} */
  const judge = (title, outcome, milliseconds, message) => {
    if (results.get(title)?.outcome === 'failed') return;
    results.set(title, { name: title === undefined ? file : nameIn(file, title), suites: [file], outcome, milliseconds, message });
  };
  return (/** @type {any} */ { type, title, duration, err, forcedExit }) => {
    if (type === 'selected-test') judge(title, 'skipped');
    else if (type === 'test-passed') judge(title, 'passed', duration);
    else if (type === 'test-failed') judge(title, 'failed', duration, describe(err));
    else if (type === 'hook-failed') judge([...results.keys()].find((test) => title.endsWith(` for ${test}`)), 'failed', duration, `${describe(err)}\nin ${title}`);
    else if (err) judge(undefined, 'failed', undefined, describe(err));
    else if (type === 'missing-ava-import') judge(undefined, 'failed', undefined, 'the file has no tests, as it does not import AVA');
    else if (type === 'worker-failed') judge(undefined, 'failed', undefined, "the file's worker ended before its time");
    else if (forcedExit) judge(undefined, 'failed', undefined, 'AVA stopped the file, having heard nothing of it for too long');
    if (type === 'worker-finished' || type === 'worker-failed') journal.report(file, path, [...results.values()]);
  };
}

/** @param {any} event */
function onRun(event) {
  const { files, status } = unwrapped(event);
  if (isNarrow && files.length > 0) {
    files.splice(0, Infinity, ...arrange(files, fileName));
    if (files.length === 0) process.exit(0);
  }
  const listeners = new Map(files.map((/** @type {string} */ path) => [path, listener(path)]));
  status.on('stateChange', (/** @type {any} */ change) => listeners.get(unwrapped(change).testFile)?.(unwrapped(change)));
}

/** @param {{prototype: any}} Api AVA's class. */
function followApi({ prototype }) {
  const { run } = prototype;
  prototype.run = function (/** @type {unknown[]} */ ...given) {
    Object.assign(this.options, { concurrency: plan.jobs ?? this.options.concurrency, failFast: plan.bail || this.options.failFast });
    this.on('run', onRun);
    return run.apply(this, given);
  };
}

/** @param {string} folder AVA's. */
async function takeOver(folder) {
  const major = Number.parseInt(require(join(folder, 'package.json')).version, 10);
  arrive((_, words) => major === 3 && words.some((word) => word.endsWith('subprocess.js')));
  if (major < 3) return journal.refuse('this version of AVA');
  // It is CommonJS, and its workers are processes.
  if (major === 3) {
    onLoad(/[\\/]ava[\\/]lib[\\/]api\.js$/, followApi);
    return onLoad(/[\\/]ava[\\/]lib[\\/]runner\.js$/, require('./ava-runner.cjs').followRunner);
  }
  process.env.TESTSIFT_AVA = folder;
  // By then Node has its loaders, and AVA has yet to read its configuration.
  await new Promise((resolve) => process.nextTick(resolve));
  const [api, fork] = await Promise.all(['api.js', 'fork.js'].map((name) => import(pathToFileURL(join(folder, 'lib', name)).href)));
  if (!fork._testOnlyReplaceWorkerPath) return journal.refuse('this version of AVA');
  fork._testOnlyReplaceWorkerPath(pathToFileURL(join(__dirname, 'ava-worker.mjs')));
  followApi(api.default);
}

module.exports = { takeOver };

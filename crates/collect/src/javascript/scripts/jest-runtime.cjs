// Makes Jest's runtime for one test file. It stays outside the tests' sandbox, so the project's
// environment, setup files and mocks are as they were.
'use strict';

const { existsSync, readFileSync } = require('node:fs');
const journal = require('./journal.cjs');
const { plan, fileName, suiteNames, testNamer, wantsTest } = require('./plan.cjs');

const MATCHERS = Symbol.for('$$jest-matchers-object');
let hasFailed = false;

/**
 * Returns a handler of circus's events.
 * @param {string} file
 */
function follower(file) {
  /** @type {Map<object, {name: string, suites: string[]}>} */
  const identities = new Map();
  const nameTest = testNamer();
  const identify = (/** @type {object} */ node) => identities.get(node) ?? { name: file, suites: [] };
  const visit = (/** @type {any} */ block, /** @type {string[]} */ titles) => {
    const suites = suiteNames(file, titles);
    identities.set(block, { name: suites[titles.length], suites });
    for (const child of block.children) {
      // Tests that run at the same time would share their lines.
      if (plan.mode === 'measured') child.concurrent = false;
      if (child.type === 'describeBlock') {
        visit(child, [...titles, child.name]);
      } else {
        identities.set(child, { name: nameTest(suites, child.name), suites });
        if (!wantsTest(identify(child).name, suites)) child.mode = 'skip';
      }
    }
  };
  return (/** @type {any} */ { name, test, describeBlock }, /** @type {any} */ state) => {
    if (name === 'run_start') visit(state.rootDescribeBlock, []);
    else if (name === 'run_describe_start') journal.begin({ suite: identify(describeBlock).name });
    else if (name === 'run_describe_finish') journal.end({ suite: identify(describeBlock).name });
    else if (name === 'test_start') journal.begin({ test: identify(test).name });
    else if (name === 'test_skip' || name === 'test_todo') journal.end({ test: identify(test).name });
    else if (name === 'test_done') {
      const errors = test.errors.map((/** @type {any} */ error) => [error].flat()[0]?.stack ?? '');
      hasFailed ||= errors.length > 0;
      journal.endTest({ ...identify(test), outcome: errors.length > 0 ? 'failed' : 'passed', message: errors.join('\n') });
    }
  };
}

/**
 * Has the project's modules get probes after the project's own transforms.
 * @param {any} transformer
 * @param {Set<string>} testCode
 */
function addProbes(transformer, testCode) {
  const { isProjectFile, withProbes } = require('./probing.cjs');
  const probed = (/** @type {string} */ file, /** @type {any} */ result) => {
    if (!isProjectFile(file) || testCode.has(file)) return result;
    const { code } = result;
    // A result from Jest's cache names a map even if its transform wrote none.
    const sourceMapPath = result.sourceMapPath && existsSync(result.sourceMapPath) ? result.sourceMapPath : null;
    const module = withProbes(file, code, sourceMapPath ? () => readFileSync(sourceMapPath, 'utf8') : undefined);
    return module ? { ...result, code: module.code, sourceMapPath: sourceMapPath && module.mapPath } : result;
  };
  const { transform, transformAsync } = transformer;
  transformer.transform = (/** @type {string} */ file, /** @type {any[]} */ ...rest) =>
    probed(file, transform.call(transformer, file, ...rest));
  transformer.transformAsync = async (/** @type {string} */ file, /** @type {any[]} */ ...rest) =>
    probed(file, await transformAsync.call(transformer, file, ...rest));
}

/**
 * Jest calls this with `new`.
 * @param {any} config
 * @param {any} environment
 * @param {any[]} rest
 */
function Runtime(config, environment, ...rest) {
  const [, transformer, , , testPath, globalConfig] = rest;
  journal.beginFile(fileName(testPath, config.displayName?.name));
  if (plan.mode !== 'plain') {
    require('./measuring.cjs').measureIn(environment.global);
    addProbes(transformer, new Set([testPath, ...config.setupFiles, ...config.setupFilesAfterEnv, ...config.snapshotSerializers]));
  }

  const follow = follower(fileName(testPath, config.displayName?.name));
  const projectHandler = environment.handleTestEvent?.bind(environment);
  // Jest starts the next file while it is bailing out.
  const isTooLate = plan.bail && hasFailed;
  environment.handleTestEvent = (/** @type {any} */ event, /** @type {any} */ state) => {
    if (isTooLate) return new Promise(() => {});
    const snapshots = event.name === 'run_start' && environment.global[MATCHERS]?.state.snapshotState;
    // A new snapshot passes as it would, but is not written.
    if (snapshots) snapshots.save = () => ({ deleted: false, saved: false });
    if (snapshots && globalConfig) snapshots._updateSnapshot = globalConfig.testsift.updateSnapshot;
    follow(event, state);
    return projectHandler?.(event, state);
  };

  const loaded = require(config.testsift.runtime);
  const runtime = new (loaded.default ?? loaded)(config, environment, ...rest);
  const { teardown } = runtime;
  runtime.teardown = () => {
    journal.endFile();
    journal.forgetModules();
    return teardown.call(runtime);
  };
  return runtime;
}

module.exports = Runtime;

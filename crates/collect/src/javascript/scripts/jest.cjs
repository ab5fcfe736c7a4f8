// Changes the configuration that the project's Jest has read.
'use strict';

const { join } = require('node:path');
const { plan, arrange, fileName, isNarrow } = require('./plan.cjs');

const own = (/** @type {string} */ script) => join(__dirname, script);
/** Settings of the project's that ours replace. */
const project = { sequencer: '' };
const nameOf = (/** @type {any} */ { path, context }) => fileName(path, context.config.displayName?.name ?? context.config.displayName);

/**
 * @param {any} config
 * @param {boolean} isEarlier Whether this is a Jest before 27.
 */
function adjustGlobal(config, isEarlier) {
  return Object.freeze({
    ...config,
    // Coverage, other reports and snapshots would be written into the project.
    collectCoverage: false,
    coverageThreshold: undefined,
    json: false,
    notify: false,
    outputFile: undefined,
    testResultsProcessor: undefined,
    reporters: [[own('jest-reporter.cjs'), {}], ...(isNarrow ? [] : [['default', {}]])],
    updateSnapshot: config.updateSnapshot === 'all' ? 'new' : config.updateSnapshot,
    forceExit: true,
    bail: plan.bail ? 1 : config.bail,
    maxWorkers: plan.onlyFiles?.length === 1 ? 1 : (plan.jobs ?? config.maxWorkers),
    passWithNoTests: isNarrow || config.passWithNoTests,
    testSequencer: isNarrow && !isEarlier ? own('jest-sequencer.cjs') : config.testSequencer,
    testsift: { updateSnapshot: config.updateSnapshot },
  });
}

/**
 * @param {any} config
 * @param {boolean} isEarlier
 * @param {NodeJS.Require} requireAsJest
 */
function adjustProject(config, isEarlier, requireAsJest) {
  const runtime = config.runtime ?? config.moduleLoader ?? requireAsJest.resolve('jest-runtime');
  // A copy has only links to the dependencies, which Jest knows by their real paths.
  const ignored = config.transformIgnorePatterns.flatMap((/** @type {string} */ pattern) => [pattern, pattern.replace(plan.root, plan.origin)]);
  return Object.freeze({
    ...config,
    cacheDirectory: own('cache'),
    testLocationInResults: true,
    transformIgnorePatterns: [...new Set(ignored)],
    // The second is its name up to Jest 27.
    runtime: own('jest-runtime.cjs'),
    moduleLoader: own('jest-runtime.cjs'),
    testRunner: isEarlier ? own('jest-framework.cjs') : config.testRunner,
    testsift: { runtime, framework: isEarlier ? config.testRunner : undefined },
  });
}

/**
 * Before Jest 27, a sequencer cannot be relied on to wait for ours.
 * @param {any} Runner
 */
function arrangeIn(Runner) {
  const { prototype } = Runner.default ?? Runner;
  const { runTests } = prototype;
  prototype.runTests = function (/** @type {any[]} */ tests, /** @type {unknown[]} */ ...rest) {
    return runTests.call(this, arrange(tests, nameOf), ...rest);
  };
}

/**
 * @param {any} configuration The package jest-config.
 * @param {NodeJS.Require} requireAsJest
 */
function takeOver(configuration, requireAsJest) {
  const { version } = requireAsJest('jest-config/package.json');
  const generation = Number.parseInt(version, 10);
  if (generation < 22) require('./journal.cjs').refuse('Jest before version 22');
  const isEarlier = generation < 27;
  /** @param {any} read */
  const adjust = ({ globalConfig, projectConfig, configs = [projectConfig], ...others }) => {
    require('./global-setup.cjs').beginSetup([globalConfig, ...configs].flatMap((config) => config.globalSetup ?? []));
    project.sequencer = globalConfig.testSequencer;
    if (isEarlier && isNarrow) for (const config of configs) arrangeIn(requireAsJest(config.runner));
    const adjusted = configs.map((/** @type {any} */ config) => adjustProject(config, isEarlier, requireAsJest));
    return { ...others, globalConfig: adjustGlobal(globalConfig, isEarlier), configs: adjusted, projectConfig: adjusted[0] };
  };
  // Jest 22 reads its projects one by one.
  const name = configuration.readConfigs ? 'readConfigs' : 'readConfig';
  const read = configuration[name];
  configuration[name] = (/** @type {any} */ argv, /** @type {any[]} */ ...rest) => {
    require('./start.cjs').arrive();
    const result = read(Object.assign(argv, { watch: false, watchAll: false }), ...rest);
    return result.then?.(adjust) ?? adjust(result);
  };
}

module.exports = { nameOf, project, takeOver };

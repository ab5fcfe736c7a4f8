// Changes the configuration that the project's Jest has read.
'use strict';

const { dirname, join } = require('node:path');
const { plan, isNarrow } = require('./plan.cjs');

const own = (/** @type {string} */ script) => join(__dirname, script);
/** Settings of the project's that ours replace. */
const project = { sequencer: '' };

/** @param {any} config */
function adjustGlobal(config) {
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
    maxWorkers: plan.jobs ?? config.maxWorkers,
    passWithNoTests: isNarrow || config.passWithNoTests,
    testSequencer: isNarrow ? own('jest-sequencer.cjs') : config.testSequencer,
    testsift: { updateSnapshot: config.updateSnapshot },
  });
}

/**
 * @param {any} configuration The package jest-config.
 * @param {() => void} arrive Called when Jest is about to run.
 */
function takeOver(configuration, arrive) {
  const { readConfigs } = configuration;
  configuration.readConfigs = async (/** @type {any} */ argv, /** @type {any[]} */ ...rest) => {
    arrive();
    Object.assign(argv, { watch: false, watchAll: false });
    const { globalConfig, configs, ...others } = await readConfigs(argv, ...rest);
    const adjust = (/** @type {any} */ config) =>
      Object.freeze({
        ...config,
        cacheDirectory: own('cache'),
        testLocationInResults: true,
        runtime: own('jest-runtime.cjs'),
        testsift: { runtime: config.runtime ?? require.resolve('jest-runtime', { paths: [dirname(config.runner), dirname(config.testRunner)] }) },
      });
    project.sequencer = globalConfig.testSequencer;
    return { ...others, globalConfig: adjustGlobal(globalConfig), configs: configs.map(adjust) };
  };
}

module.exports = { project, takeOver };

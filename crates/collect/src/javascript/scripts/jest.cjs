// Starts the project's Jest. Going through its API keeps our arguments out of process.argv, which
// some tests read.
'use strict';

const { join } = require('node:path');
const { plan } = require('./plan.cjs');

const own = (/** @type {string} */ script) => join(__dirname, script);

const flags = [
  `--testRunner=${own('jest-runner.cjs')}`,
  `--reporters=${own('jest-reporter.cjs')}`,
  '--testLocationInResults',
  `--bail=${plan.bail > 0}`,
  '--forceExit',
  '--watchAll=false',
  `--coverage=${plan.coverage}`,
  '--coverageProvider=babel',
  '--coverageReporters=none',
  '--coverageThreshold={}',
  '--collectCoverageFrom=[]',
  `--coverageDirectory=${own('coverage')}`,
];
if (plan.jobs) flags.push(`--maxWorkers=${plan.jobs}`);
// Otherwise the project keeps a sequencer of its own.
if (plan.shard || plan.onlyFiles || plan.places || plan.skippedFiles.length > 0) {
  flags.push(`--testSequencer=${own('jest-sequencer.cjs')}`, '--passWithNoTests');
}

process.env.NODE_ENV ??= 'test';
require(plan.runner).run([...plan.arguments, ...flags]);

// Wraps jest-circus. It runs outside the tests' sandbox, so the project's environment, setup files
// and mocks stay as they are.
'use strict';

const { createHash } = require('node:crypto');
const { dirname } = require('node:path');
const journal = require('./journal.cjs');
const { plan, fileName, suiteNames, testNamer, wantsTest } = require('./plan.cjs');
const { locator, writeTable } = require('./table.cjs');

// Step by step, since pnpm shows a package only its own dependencies.
const configuration = ['jest-cli', 'jest-config'].reduce(
  (from, name) => dirname(require.resolve(name, { paths: [from] })),
  plan.runner,
);
const circus = require(require.resolve('jest-circus/runner', { paths: [configuration] }));

const { entries, keys, values } = Object;
const { stringify } = JSON;
const writtenTables = new Set();
let hasFailed = false;

/**
 * Moves the counters of a module that Istanbul instrumented into the journal's care.
 * @param {any} module
 */
function adopt(module) {
  const functions = values(module.fnMap).map((each) => ({ start: each.decl.start, end: each.loc.end, partial: true }));
  // The expression that is an arrow function's body counts as a statement.
  const bodies = new Set(values(module.fnMap).map((each) => stringify(each.loc)));
  const statements = values(module.statementMap).map((each) => ({ ...each, partial: bodies.has(stringify(each)) }));
  // The arms of an `if` or a `switch` hold statements, which have counters of their own.
  const nowhere = { start: {}, end: {} };
  const arms = values(module.branchMap).flatMap(({ type, locations }) =>
    locations.map((/** @type {object} */ arm) => (type.endsWith('-expr') ? { ...arm, partial: true } : nowhere)),
  );
  const probes = [...statements, ...functions, ...arms];
  const key = createHash('sha256').update(`${module.path}${module.hash}`).digest('hex').slice(0, 20);
  if (!writtenTables.has(key)) {
    writtenTables.add(key);
    writeTable(key, locator(module.path, module.inputSourceMap), probes, functions);
  }
  let first = 0;
  const replace = (/** @type {Record<number, number>} */ old) => {
    const counters = journal.countersOf(key, probes.length, first);
    for (const [index, count] of entries(old)) {
      if (count > 0) counters[Number(index)] = 1;
      first++;
    }
    return counters;
  };
  module.s = replace(module.s);
  module.f = replace(module.f);
  for (const branch of keys(module.b)) module.b[branch] = replace(module.b[branch]);
  return module;
}

/**
 * Returns a handler of circus's events.
 * @param {string} file
 */
function follower(file) {
  /** @type {Map<object, string>} */
  const names = new Map();
  const nameTest = testNamer();
  const nameOf = (/** @type {object} */ node) => names.get(node) ?? file;
  const visit = (/** @type {any} */ block, /** @type {string[]} */ titles) => {
    const suites = suiteNames(file, titles);
    names.set(block, suites[titles.length]);
    for (const child of block.children) {
      // Tests that run at the same time would share their counters.
      child.concurrent = false;
      if (child.type === 'describeBlock') {
        visit(child, [...titles, child.name]);
      } else {
        names.set(child, nameTest(suites, child.name));
        if (!wantsTest(nameOf(child), suites)) child.mode = 'skip';
      }
    }
  };
  return (/** @type {any} */ event, /** @type {any} */ state) => {
    if (event.name === 'run_start') visit(state.rootDescribeBlock, []);
    else if (event.name === 'run_describe_start') journal.enterSuite(nameOf(event.describeBlock));
    else if (event.name === 'run_describe_finish') journal.enterSuite(nameOf(event.describeBlock.parent));
    else if (event.name === 'test_start') journal.enterTest(nameOf(event.test));
    else if (['test_done', 'test_skip', 'test_todo'].includes(event.name)) journal.enterSuite(nameOf(event.test.parent));
  };
}

/**
 * @param {any} globalConfig
 * @param {any} config
 * @param {any} environment
 * @param {any} runtime
 * @param {string} testPath
 * @param {any[]} rest
 */
module.exports = async function runFile(globalConfig, config, environment, runtime, testPath, ...rest) {
  // Jest starts the next file while it is bailing out.
  if (plan.bail && hasFailed) return new Promise(() => {});
  const file = fileName(testPath, config.displayName?.name);
  const sandbox = environment.global;
  journal.beginFile(file);

  const modules = sandbox.__coverage__ ?? {};
  values(modules).forEach(adopt);
  sandbox.__coverage__ = new Proxy(modules, { set: (_, path, module) => Reflect.set(modules, path, adopt(module)) });

  const follow = follower(file);
  const projectHandler = environment.handleTestEvent?.bind(environment);
  environment.handleTestEvent = (/** @type {any} */ event, /** @type {any} */ state) => {
    follow(event, state);
    return projectHandler?.(event, state);
  };

  try {
    const result = await (circus.default ?? circus)(globalConfig, config, environment, runtime, testPath, ...rest);
    hasFailed ||= result.numFailingTests > 0;
    return result;
  } finally {
    journal.endFile();
    journal.forgetCounters();
    // This spares Jest the work of merging coverage that nobody reads.
    sandbox.__coverage__ = {};
  }
};

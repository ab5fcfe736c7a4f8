// Extends the runner that the project would use, so its setup files stay as they are.
import { createRequire } from 'node:module';

// Vite compiles what is imported, but not what is required.
const require = createRequire(import.meta.url);
const journal = require('./journal.cjs');
const { fileName, suiteNames, testNamer, wantsTest } = require('./plan.cjs');

const load = (/** @type {string} */ name) => import(/* @vite-ignore */ name);
const projectRunner = process.env.TESTSIFT_VITEST_RUNNER;
const Base = projectRunner
  ? (await load(projectRunner)).default
  : ((await load('vitest')).TestRunner ?? (await load('vitest/runners')).VitestTestRunner);

Object.defineProperty(globalThis, '__testsift__', { value: journal.countersOf, configurable: true });

/** @type {WeakMap<object, {name: string, suites: string[]}>} */
const identities = new WeakMap();
const nameOf = (/** @type {any} */ task) => identities.get(task)?.name ?? fileName(task.filepath, task.projectName);

/** @param {any} file */
function prepare(file) {
  const nameTest = testNamer();
  const visit = (/** @type {any} */ suite, /** @type {string[]} */ titles) => {
    const suites = suiteNames(nameOf(file), titles);
    identities.set(suite, { name: suites[titles.length], suites });
    for (const task of suite.tasks) {
      // Tests that run at the same time would share their counters.
      task.concurrent = false;
      if (task.type === 'suite') {
        visit(task, [...titles, task.name]);
      } else {
        identities.set(task, { name: nameTest(suites, task.name), suites });
        if (!wantsTest(nameOf(task), suites)) task.mode = 'skip';
      }
    }
  };
  visit(file, []);
}

/**
 * The results of a task's tests, and of each suite that failed by itself.
 * @param {any} task
 * @returns {import('./journal.cjs').Result[]}
 */
function results(task) {
  const { state, duration, errors = [] } = task.result ?? {};
  const inner = task.tasks?.flatMap(results) ?? [];
  if (task.tasks && errors.length === 0) return inner;
  const describe = (/** @type {any} */ error) => {
    const stack = String(error.stack ?? '');
    return stack.includes(error.message) ? stack : `${error.message}\n${stack}`;
  };
  const own = {
    name: nameOf(task),
    suites: identities.get(task)?.suites ?? [],
    outcome: state === 'pass' ? 'passed' : state === 'fail' ? 'failed' : 'skipped',
    milliseconds: duration,
    line: task.location?.line,
    message: errors.map(describe).join('\n'),
  };
  return [...inner, own];
}

export default class Runner extends Base {
  /** @param {any} file */
  onCollectStart(file) {
    journal.beginFile(nameOf(file));
    return super.onCollectStart?.(file);
  }

  /** @param {any[]} files */
  onBeforeRunFiles(files) {
    files.forEach(prepare);
    return super.onBeforeRunFiles?.(files);
  }

  /** @param {any} suite */
  onBeforeRunSuite(suite) {
    journal.enterSuite(nameOf(suite));
    return super.onBeforeRunSuite?.(suite);
  }

  /** @param {any} suite */
  onAfterRunSuite(suite) {
    journal.enterSuite(nameOf(suite.suite ?? suite.file ?? suite));
    return super.onAfterRunSuite?.(suite);
  }

  /** @param {any} test */
  onBeforeRunTask(test) {
    if (test.mode === 'run') journal.enterTest(nameOf(test));
    return super.onBeforeRunTask?.(test);
  }

  /** @param {any} test */
  onAfterRunTask(test) {
    journal.enterSuite(nameOf(test.suite ?? test.file));
    return super.onAfterRunTask?.(test);
  }

  /** @param {any[]} files */
  onAfterRunFiles(files) {
    journal.endFile();
    for (const file of files) journal.report(nameOf(file), file.filepath, results(file));
    return super.onAfterRunFiles?.(files);
  }
}

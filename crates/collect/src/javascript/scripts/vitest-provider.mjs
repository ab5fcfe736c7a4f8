// A coverage provider, which is how to see the modules of every project in a Vitest workspace.
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

// Vite compiles what is imported, but not what is required.
const require = createRequire(import.meta.url);

function getProvider() {
  const { createHash } = require('node:crypto');
  const { existsSync, readFileSync } = require('node:fs');
  const { instrument } = require('./instrumenter.cjs');
  const { plan, arrange, fileName } = require('./plan.cjs');
  const { locator, writeTable } = require('./table.cjs');
  /** @type {any} */
  let vitest;

  /** @param {string} file */
  function isMeasured(file) {
    if (/\/(?:node_modules|\.testsift)\/|\.json$/.test(file) || file.includes('\0') || !existsSync(file)) return false;
    const isSetup = vitest.projects.some((/** @type {any} */ project) => project.config.setupFiles.includes(file));
    const isTest = vitest.state.pathsSet.has(file) && !readFileSync(file, 'utf8').includes('import.meta.vitest');
    return !isSetup && !isTest;
  }

  function takeOver() {
    for (const project of vitest.projects) {
      project.config.env = { ...project.config.env, TESTSIFT_VITEST_RUNNER: project.config.runner ?? '' };
      project.config.runner = fileURLToPath(new URL('vitest-runner.mjs', import.meta.url));
    }
    vitest.config.sequence.sequencer = class extends vitest.config.sequence.sequencer {
      /** @param {any[]} files */
      async sort(files) {
        const nameOf = (/** @type {any} */ file) => fileName(file.moduleId ?? file[1], (file.project ?? file[0]).config.name);
        return arrange(await super.sort(files), nameOf);
      }
    };
  }

  return {
    name: 'testsift',
    initialize(/** @type {any} */ context) {
      vitest = context;
      takeOver();
    },
    resolveOptions: () => vitest.config.coverage,
    /**
     * @param {string} code
     * @param {string} id
     * @param {any} plugin
     */
    onFileTransform(code, id, plugin) {
      const file = id.split('?')[0];
      if (!plan.coverage || !isMeasured(file)) return undefined;
      let program;
      try {
        program = plugin.parse(code);
      } catch {
        // It is not JavaScript, or Vitest will say what is wrong with it.
        return undefined;
      }
      const key = createHash('sha256').update(`${id}${code}`).digest('hex').slice(0, 20);
      const module = instrument(code, program, key);
      writeTable(key, locator(file, plugin.getCombinedSourcemap()), module.probes, module.functions);
      return { code: module.code, map: null };
    },
    clean() {},
    onAfterSuiteRun() {},
    generateCoverage() {},
    reportCoverage() {},
  };
}

export default { getProvider };

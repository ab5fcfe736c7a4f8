// Changes the arguments that the project's Vitest is about to read.
'use strict';

const { accessSync, constants, existsSync, readdirSync, rmdirSync } = require('node:fs');
const { dirname, join } = require('node:path');
const { plan } = require('./plan.cjs');

const own = (/** @type {string} */ script) => join(__dirname, script);

// Flags that write into the project, or keep the runner waiting.
const DROPPED = /^(?:-w|--(?:no-)?(?:coverage|outputFile|output-file|reporter|run|ui|watch)(?:[.=].*)?)$/;
const TAKES_VALUE = /^--(?:outputFile|output-file|reporter|coverage\.)[^=]*$/;
const SWITCH = /\.(?:enabled|all|clean|cleanOnRerun|reportOnFailure|allowExternal|skipFull|100|perFile|autoUpdate)$/;

/** @param {string[]} words */
function kept(words) {
  const isValue = (/** @type {string} */ word, flag = '') =>
    DROPPED.test(flag) && (/^(?:true|false)$/.test(word) || (TAKES_VALUE.test(flag) && !SWITCH.test(flag) && word[0] !== '-'));
  const rest = words.filter((word, index) => !DROPPED.test(word) && !isValue(word, words[index - 1]));
  return ['watch', 'dev'].includes(rest[0]) ? rest.slice(1) : rest;
}

/** Vite compiles the configuration into this folder, or else beside it, and removes only the file. */
function viteFolder() {
  let folder = process.cwd();
  while (!existsSync(join(folder, 'node_modules')) && folder !== dirname(folder)) folder = dirname(folder);
  return join(folder, 'node_modules', '.vite-temp');
}

function isReadOnly() {
  try {
    accessSync(process.cwd(), constants.W_OK);
    return false;
  } catch {
    return true;
  }
}

function takeOver() {
  const flags = ['--run', `--reporter=${own('node_modules/testsift/vitest-reporter.mjs')}`, '--reporter=dot', `--coverage.enabled=${plan.mode !== 'plain'}`];
  if (plan.mode !== 'plain') {
    flags.push(
      '--coverage.provider=custom',
      `--coverage.customProviderModule=${own('node_modules/testsift/vitest-provider.mjs')}`,
      `--coverage.reportsDirectory=${own('coverage')}`,
    );
  }
  const words = kept(process.argv.slice(2));
  if (isReadOnly() && !words.some((word) => word.startsWith('--configLoader'))) flags.push('--configLoader=runner');
  words.splice(words.includes('--') ? words.indexOf('--') : words.length, 0, ...flags);
  process.argv.splice(2, Infinity, ...words);

  const folder = viteFolder();
  if (!existsSync(folder)) process.on('exit', () => existsSync(folder) && readdirSync(folder).length === 0 && rmdirSync(folder));
}

module.exports = { takeOver };

// Loaded into each Node process of the user's command, down to the one in which the runner starts.
'use strict';

const Module = require('node:module');
const { basename, delimiter, join } = require('node:path');
const { isMainThread } = require('node:worker_threads');
const { addPreload, onSpawn, removePreload } = require('./spawning.cjs');

// Its `node` brings this script back after a shell has overwritten NODE_OPTIONS.
const SHIMS = join(__dirname, 'bin');

function follow() {
  const { plan } = require('./plan.cjs');
  removePreload(process.env, __filename);
  const folders = process.env.PATH?.split(delimiter);
  if (folders) process.env.PATH = folders.filter((folder) => folder !== SHIMS).join(delimiter);
  const stopFollowing = onSpawn((environment) => {
    addPreload(environment, __filename);
    if (environment.PATH && process.platform !== 'win32') environment.PATH = SHIMS + delimiter + environment.PATH;
  });

  const words = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  const start = { words, folder: process.cwd(), environment: { ...process.env } };
  const arrive = () => {
    stopFollowing();
    require('./journal.cjs').note({ start });
  };
  const isRunner = basename(process.argv[1] ?? '').replace(/\.m?js$/, '') === plan.runner;
  if (isRunner) process.argv.push(...plan.arguments);
  if (plan.runner === 'jest') {
    onJestConfiguration(arrive);
  } else if (isRunner) {
    arrive();
    require('./vitest.cjs').takeOver();
  }
}

/**
 * Whatever starts Jest, be it its own program or react-scripts, has its core read the configuration.
 * @param {() => void} arrive
 */
function onJestConfiguration(arrive) {
  const load = Module.prototype.require;
  let hasArrived = false;
  Module.prototype.require = function (/** @type {string} */ name) {
    const loaded = load.call(this, name);
    if (name === 'jest-config' && !hasArrived && /[\\/]@jest[\\/]core[\\/]/.test(this?.filename ?? '')) {
      hasArrived = true;
      require('./jest.cjs').takeOver(loaded, arrive);
    }
    return loaded;
  };
}

if (isMainThread) follow();

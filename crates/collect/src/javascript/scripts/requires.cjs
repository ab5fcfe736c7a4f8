// Gives probes to the project's modules that Node's own `require` loads.
'use strict';

const Module = require('node:module');
const { isProjectFile, withProbes } = require('./probing.cjs');

let isFollowing = false;

/** @param {(code: string) => void} [onModule] Hears of each module of the project. */
function followRequires(onModule) {
  if (isFollowing) return;
  isFollowing = true;
  const prototype = /** @type {any} */ (Module.prototype);
  const compile = prototype._compile;
  prototype._compile = function (/** @type {string} */ code, /** @type {string} */ file, /** @type {any[]} */ ...rest) {
    if (!isProjectFile(file)) return compile.call(this, code, file, ...rest);
    onModule?.(code);
    return compile.call(this, withProbes(file, code)?.code ?? code, file, ...rest);
  };
}

module.exports = { followRequires };

// Gives a module its probes, once for all the processes of a run.
'use strict';

const { createHash } = require('node:crypto');
const { existsSync, readFileSync } = require('node:fs');
const { dirname, join, resolve, sep } = require('node:path');
const { plan } = require('./plan.cjs');

/** @type {any} */
let acorn;
/** @type {Map<string, {original: string, code: string, mapPath: string}>} */
const known = new Map();

/** @param {string} file */
function isProjectFile(file) {
  const isInside = file.startsWith(plan.root + sep) && !file.startsWith(__dirname);
  return isInside && !/[\\/](?:node_modules|\.yarn)[\\/]|\.json$|\.pnp\.[^\\/]*$/.test(file.slice(plan.root.length));
}

/**
 * Node's own copy of Acorn reads just what this Node can run, and needs no package.
 * @param {string} code
 */
function parse(code) {
  if (!acorn) {
    acorn = {};
    const source = /** @type {any} */ (process).binding('natives')['internal/deps/acorn/acorn/dist/acorn'];
    require('node:vm').compileFunction(source, ['exports', 'module'])(acorn, {});
  }
  for (const sourceType of ['script', 'module']) {
    try {
      return acorn.parse(code, { ecmaVersion: 'latest', sourceType, allowReturnOutsideFunction: sourceType === 'script' });
    } catch {
      // It is the other kind, or whoever runs it will say what is wrong.
    }
  }
  return undefined;
}

/**
 * The source map that a compiled file names.
 * @param {string} file
 * @param {string} code
 */
function attachedMap(file, code) {
  const address = /^\/\/[#@] sourceMappingURL=(\S+)\s*$/m.exec(code.slice(code.lastIndexOf('sourceMappingURL=') - 4))?.[1];
  if (address?.startsWith('data:')) return Buffer.from(address.slice(address.indexOf(',') + 1), 'base64').toString();
  const path = address && resolve(dirname(file), address);
  return path && existsSync(path) ? readFileSync(path, 'utf8') : undefined;
}

/** @param {string} [text] */
function parseMap(text) {
  try {
    return text ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {string} text What sets the module apart from every other.
 */
function keyOf(text) {
  return createHash('sha256').update(`${plan.mode}${text}`).digest('hex').slice(0, 20);
}

/**
 * Returns nothing for code that is no JavaScript.
 * @param {string} file
 * @param {string} original
 * @param {() => string | undefined} readMap
 */
function withProbes(file, original, readMap = () => attachedMap(file, original)) {
  if (known.get(file)?.original === original) return known.get(file);
  const key = keyOf(file + original);
  const [codePath, mapPath] = ['js', 'map'].map((extension) => join(plan.tables, `${key}.${extension}`));
  if (!existsSync(codePath)) {
    const program = parse(original);
    if (!program) return undefined;
    const { locator, publish, writeTable } = require('./table.cjs');
    const module = require('./instrumenter.cjs').instrument(original, program, key);
    const map = parseMap(readMap());
    writeTable(key, locator(file, map), module.probes, module.functions);
    if (map) publish(mapPath, JSON.stringify(require('./columns.cjs').shifted(map, module.insertions)));
    publish(codePath, module.code);
  }
  known.set(file, { original, code: readFileSync(codePath, 'utf8'), mapPath });
  return known.get(file);
}

module.exports = { isProjectFile, keyOf, withProbes };

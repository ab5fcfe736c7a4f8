// Keeps a source map true after text has been put into the lines of its generated code.
'use strict';

const DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
const MORE = 32;

/** @typedef {{line: number, column: number, length: number}} Insertion */

/**
 * The first number of a segment, and the rest of it.
 * @param {string} segment
 * @returns {[number, string]}
 */
function decode(segment) {
  let [value, read, digit] = [0, 0, MORE];
  while (digit >= MORE) {
    digit = DIGITS.indexOf(segment[read]);
    value += (digit % MORE) * MORE ** read++;
  }
  return [value % 2 ? -(value >> 1) : value >> 1, segment.slice(read)];
}

/** @param {number} number */
function encode(number) {
  let [value, text] = [number < 0 ? 1 - 2 * number : 2 * number, ''];
  for (; value >= MORE; value >>= 5) text += DIGITS[MORE + (value % MORE)];
  return text + DIGITS[value];
}

/**
 * @param {{mappings?: string}} map
 * @param {Insertion[]} insertions In the order of the text.
 */
function shifted(map, insertions) {
  let next = 0;
  const lines = map.mappings?.split(';').map((line, index) => {
    while (insertions[next]?.line <= index) next++;
    let column = 0;
    return line.replace(/[^,]+/g, (segment) => {
      let [step, rest] = decode(segment);
      column += step;
      while (insertions[next]?.line === index + 1 && insertions[next].column <= column) step += insertions[next++].length;
      return encode(step) + rest;
    });
  });
  return { ...map, mappings: lines?.join(';') };
}

module.exports = { shifted };

// Tells comments, strings, numbers and keywords from the rest, well enough for reading.
import { make } from './dom.js';

const KINDS = ['', 'comment', 'string', 'number', 'keyword'];
const KEYWORDS = `abstract and as assert async await break case catch class const continue def default defer del do
  elif else enum except export extends false False final finally fn for from func function go if impl implements import
  in instanceof interface is lambda let loop match mod mut namespace new nil None not null nullptr or package pass private
  protected pub public raise return self Self static struct super switch template this throw throws trait true True try
  type typedef typeof unsafe use using var void where while with yield`;

const SLASH_COMMENTS = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/;
const ONE_LINE_STRINGS = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/.source;

/** @type {[extensions: RegExp, comments: RegExp, strings: string][]} */
const LANGUAGES = [
  [/\.(pyi?|rb|sh|pl|r)$/i, /#.*/, `"""[\\s\\S]*?(?:"""|$)|'''[\\s\\S]*?(?:'''|$)|${ONE_LINE_STRINGS}`],
  // An apostrophe may start a lifetime.
  [/\.rs$/i, SLASH_COMMENTS, /r#"[\s\S]*?(?:"#|$)|"(?:[^"\\]|\\[\s\S]){0,4000}"|'(?:[^'\\\n]|\\.[^'\n]*)'/.source],
  [/\.([cm]?[jt]sx?|go|vue)$/i, SLASH_COMMENTS, `\`[^\`]*\`|${ONE_LINE_STRINGS}`],
  [/\.(java|kts?|scala|groovy|[ch](c|h|pp|xx)?|cs|swift|php|dart)$/i, SLASH_COMMENTS, ONE_LINE_STRINGS],
];

/**
 * The kind of each character of a file.
 * @param {string} path
 * @param {string} text
 */
export function classify(path, text) {
  const kinds = new Uint8Array(text.length);
  const language = LANGUAGES.find(([extensions]) => extensions.test(path));
  if (!language) return kinds;
  const [, comments, strings] = language;
  const keywords = KEYWORDS.split(/\s+/).join('|');
  const tokens = new RegExp(`(${comments.source})|(${strings})|(\\b\\d\\w*)|(?<!\\.)\\b(${keywords})\\b`, 'g');
  for (const match of text.matchAll(tokens)) {
    kinds.fill(match.indexOf(match[0], 1), match.index, match.index + match[0].length);
  }
  return kinds;
}

/**
 * One line, coloured.
 * @param {string} text
 * @param {Uint8Array} kinds Those of the file, from the line's first character on.
 */
export function highlight(text, kinds) {
  const code = make('code');
  for (let start = 0, end = 0; start < text.length; start = end) {
    while (end < text.length && kinds[end] === kinds[start]) end++;
    const piece = text.slice(start, end);
    code.append(kinds[start] ? make(`span.${KINDS[kinds[start]]}`, piece) : piece);
  }
  return code;
}

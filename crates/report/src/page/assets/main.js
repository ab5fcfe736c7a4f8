// Joins the three panes, the address and the keys.
import { showFailure, showLine } from './details.js';
import { byId, counted, figure, make } from './dom.js';
import { report, rowIndex } from './report.js';
import { Sidebar } from './sidebar.js';
import { SourcePane } from './source.js';

/** @import {Spot} from './report.js' */

/** @param {Spot} spot */
const addressOf = ([file, line]) => `#${encodeURI(report.files[file].path ?? '')}:${line}`;

/** @param {Spot} spot */
function describe(spot) {
  const block = report.suspects.find(({ lines }) => lines.some(([file, line]) => file === spot[0] && line === spot[1]));
  showLine(spot, block, go);
  try {
    history.replaceState(null, '', addressOf(spot));
  } catch {
    // Sandboxed viewers refuse this, as does Safari while a key is held down.
  }
}

/** @param {Spot} spot */
function go(spot) {
  const hadFocus = byId('details').contains(document.activeElement);
  source.show(spot);
  describe(spot);
  if (hadFocus) byId('details').focus();
}

/** @param {string} address */
function follow(address) {
  const line = Number(address.slice(address.lastIndexOf(':') + 1));
  const file = report.files.findIndex((_, file) => addressOf([file, line]) === address);
  if (file >= 0 && rowIndex([file, line]) >= 0) go([file, line]);
}

function toggleTheme() {
  const root = document.documentElement;
  const isDark = root.dataset.theme ? root.dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  root.dataset.theme = isDark ? 'light' : 'dark';
}

const keys = /** @type {HTMLDialogElement} */ (byId('keys'));
const source = new SourcePane(describe);
const sidebar = new Sidebar(({ spot, test }) => {
  if (test === undefined) return spot && go(spot);
  if (spot) source.show(spot, test);
  showFailure(test, go);
});

/** @param {number} tab */
function openTab(tab) {
  sidebar.openTab(tab);
  byId('list').focus();
}

/** @type {Record<string, (() => void) | undefined>} */
const SHORTCUTS = {
  j: () => sidebar.move(1),
  k: () => sidebar.move(-1),
  n: () => source.toSuspiciousLine(1),
  p: () => source.toSuspiciousLine(-1),
  1: () => openTab(0),
  2: () => openTab(1),
  3: () => openTab(2),
  '/': () => byId('filter').focus(),
  t: toggleTheme,
  '?': () => keys.showModal(),
};

/** @type {Record<string, string | undefined>} */
const PANE_AFTER = { filter: 'list', list: 'source', source: 'details' };

document.addEventListener('keydown', (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || keys.open) return;
  const from = /** @type {Element} */ (event.target).id;
  const goesOn = event.key === 'Enter' || (event.key === 'ArrowDown' && from === 'filter');
  const pane = event.key === 'Escape' ? 'list' : goesOn && PANE_AFTER[from];
  const act = pane ? () => byId(pane).focus() : from !== 'filter' && SHORTCUTS[event.key];
  if (!act) return;
  event.preventDefault();
  act();
});
byId('theme').addEventListener('click', toggleTheme);
byId('help').addEventListener('click', () => keys.showModal());
addEventListener('hashchange', () => follow(location.hash));

const failures = `${figure(report.failing)} of ${counted(report.tests.length, 'test')} ${report.failing === 1 ? 'fails' : 'fail'}`;
const measured = report.files.reduce((sum, file) => sum + file.lines.length, 0);
document.title = [report.title, failures, 'testsift'].filter(Boolean).join(' · ');
byId('title').textContent = report.title;
byId('summary').append(make('b.failing', failures), make('span.faint', `${counted(measured, 'line')} ranked by ${report.method}`));
byId('warnings').append(...report.warnings.map((text) => make('p.notice', make('b', 'Warning: '), text)));
byId('warnings').hidden = report.warnings.length === 0;
for (const [sentence, ...diff] of report.shown.map((text) => text.split('\n'))) {
  const lines = diff.map((line) => make({ '-': 'pre.removed', '+': 'pre.added' }[line[0]] ?? 'pre.faint', line));
  byId('shown').append(make('p', sentence), ...lines);
}
byId('shown').hidden = report.shown.length === 0;

const requested = location.hash;
openTab(report.suspects.length > 0 ? 0 : 1);
follow(requested);

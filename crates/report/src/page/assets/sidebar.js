// The left pane: the ranked list, the failing tests and the files, a tab each.
import { byId, choose, counted, figure, having, make, onMoveKeys, within } from './dom.js';
import { bestLine, hasRun, pathParts, rankText, report, rowAt, spotText, testName } from './report.js';

/** @import {Rank, Spot, Suspect, Verdict} from './report.js' */

/**
 * @typedef {{spot?: Spot, test?: number}} Choice
 * @typedef {{words: () => string, draw: () => HTMLElement, choice: () => Choice}} Item
 */

const ITEMS_AT_ONCE = 60;

/**
 * @param {Rank} rank
 * @param {number} heat
 */
const rankBadge = (rank, heat) =>
  having(make('span.rank', figure(rank[0])), { 'data-heat': heat, title: `Rank ${rankText(rank)}` });

/** @param {Verdict} verdict */
const tally = ({ failing, passing }) => [
  make('span.failing', `${figure(failing)} failing`),
  make('span.passing', `${figure(passing)} passing`),
];

/**
 * @param {Suspect} suspect
 * @returns {Item}
 */
function suspectItem(suspect) {
  const [spot] = suspect.lines;
  const draw = () => {
    const row = rowAt(spot);
    const verdict = /** @type {Verdict} */ (row.verdict);
    const isLine = report.files[spot[0]].path !== null;
    const beside = suspect.name === null ? isLine && row.func : spotText(spot);
    const others = suspect.lines.length - 1;
    return make(
      'div.item',
      rankBadge(suspect.rank, verdict.heat),
      make('p.head', make('b', suspect.name ?? spotText(spot)), make('span.faint', beside), make('span.score', verdict.score)),
      row.offset !== undefined && make('code', row.text.trim()),
      make('p.tally', ...tally(verdict), others > 0 && make('span.faint', `+${counted(others, 'line')}`)),
      verdict.reasons.length > 0 && make('p.reasons', verdict.reasons.join(' · ')),
    );
  };
  const words = () => `${report.files[spot[0]].path}:${spot[1]} ${suspect.name ?? ''} ${rowAt(spot).func} ${rowAt(spot).text}`;
  return { words, draw, choice: () => ({ spot }) };
}

/**
 * The line that says what went wrong. pytest marks it with an E, and Rust puts it under the place.
 * @param {string} failure
 */
const headline = (failure) => (/^E +(.+)/m.exec(failure) ?? /panicked at .*:\n(.+)/.exec(failure) ?? /(\S.*)/.exec(failure))?.[1];

/** @returns {Item[]} */
function failureItems() {
  const failing = report.tests.slice(0, report.failing).map((test, index) => ({ ...test, index }));
  const hasCauses = failing.some(({ cause }) => cause);
  failing.sort((one, other) => (one.cause ?? report.failing) - (other.cause ?? report.failing));
  return failing.map(({ name, failure, cause, index }) => ({
    words: () => `${name} ${failure ?? ''}`,
    draw: () =>
      make(
        'div.item',
        make('span.sign.failing', '✕'),
        testName(index),
        failure && make('code', headline(failure)),
        hasCauses && cause !== undefined && make('p', make('span.chip', `likely cause ${cause + 1}`)),
      ),
    choice: () => ({ test: index, spot: bestLine(report.files.keys(), (verdict) => hasRun(index, verdict))?.spot }),
  }));
}

/** @returns {Item[]} */
function fileItems() {
  const bests = report.files.flatMap((_, file) => bestLine([file], () => true) ?? []);
  bests.sort((one, other) => one.verdict.rank[0] - other.verdict.rank[0]);
  return bests.map(({ spot, verdict }, position) => {
    const [folder, name] = pathParts(spot[0]);
    const draw = () => {
      const { lines } = report.files[spot[0]];
      const suspicious = lines.filter(([, index]) => report.verdicts[index].heat > 0).length;
      return make(
        'div.item',
        rankBadge([position + 1, position + 1], verdict.heat),
        make('p.head', make('b', name), make('span.faint', folder), make('span.score', verdict.score)),
        make('p.tally.faint', `${figure(suspicious)} of ${counted(lines.length, 'line')} suspected`),
      );
    };
    return { words: () => folder + name, draw, choice: () => ({ spot }) };
  });
}

export class Sidebar {
  #list = byId('list');
  #filter = /** @type {HTMLInputElement} */ (byId('filter'));
  #tabs = [
    { label: 'Suspects', items: report.suspects.map(suspectItem) },
    { label: 'Failures', items: failureItems() },
    { label: 'Files', items: fileItems() },
  ];
  #tab = 0;
  /** @type {Item[]} */
  #items = [];
  #drawn = 0;
  #index = -1;
  #onChoose;

  /** @param {(choice: Choice) => void} onChoose */
  constructor(onChoose) {
    this.#onChoose = onChoose;
    this.#tabs.forEach(({ label, items }, index) => {
      const tab = make('button', label, make('span.count', figure(items.length)));
      having(tab, { type: 'button', role: 'tab', id: `tab-${index}`, 'aria-controls': 'list' });
      tab.addEventListener('click', () => this.openTab(index));
      byId('tabs').append(tab);
    });
    onMoveKeys(this.#list, 8, (places) => this.move(places));
    this.#filter.addEventListener('input', () => this.#refill());
    this.#list.addEventListener('scroll', () => {
      const { scrollTop, scrollHeight, clientHeight } = this.#list;
      if (scrollTop + 2 * clientHeight > scrollHeight) this.#drawUpTo(this.#drawn + ITEMS_AT_ONCE);
    });
  }

  /** @param {number} tab */
  openTab(tab) {
    this.#tab = tab;
    for (const index of this.#tabs.keys()) having(byId(`tab-${index}`), { 'aria-selected': index === tab });
    having(this.#list, { 'aria-labelledby': `tab-${tab}` });
    this.#filter.value = '';
    this.#refill();
  }

  /** @param {number} places */
  move(places) {
    if (this.#items.length === 0) return;
    this.#index = within(this.#index + places, this.#items.length);
    this.#drawUpTo(this.#index + ITEMS_AT_ONCE);
    const item = byId(`item-${this.#index}`);
    choose(this.#list, item);
    item.scrollIntoView({ block: 'nearest' });
    this.#onChoose(this.#items[this.#index].choice());
  }

  #refill() {
    const wanted = this.#filter.value.toLowerCase().split(' ').filter(Boolean);
    const { items } = this.#tabs[this.#tab];
    this.#items = items.filter((item) => wanted.every((word) => item.words().toLowerCase().includes(word)));
    [this.#drawn, this.#index] = [0, 0];
    this.#list.replaceChildren();
    this.#list.removeAttribute('aria-activedescendant');
    if (this.#items.length === 0) this.#list.append(make('p.empty', items.length > 0 ? 'Nothing matches.' : 'There are none.'));
    this.move(0);
  }

  /** @param {number} end */
  #drawUpTo(end) {
    while (this.#drawn < Math.min(end, this.#items.length)) {
      const index = this.#drawn++;
      const item = having(this.#items[index].draw(), { id: `item-${index}`, role: 'option' });
      item.addEventListener('click', () => this.move(index - this.#index));
      this.#list.append(item);
    }
  }
}

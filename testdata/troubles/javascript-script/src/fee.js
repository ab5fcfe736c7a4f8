import { runInNewContext } from 'node:vm';

export function fee(count) {
  /* istanbul ignore if */
  if (count > 10) {
    return count * 3; // The fault
  }
  return count;
}

export const currency = () => process.env.CURRENCY.toLowerCase();

export const elsewhere = (count) => runInNewContext(`(${(x) => x + 1})(${count})`);

export function text() {
  return String((x) => x); // its own text
}

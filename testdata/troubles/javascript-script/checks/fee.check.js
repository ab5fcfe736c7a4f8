import { currency, elsewhere, fee, text } from '../src/fee.js';

test('small', () => expect(fee(1)).toBe(1));
test('large', () => expect(fee(20)).toBe(40));
test('currency', () => expect(currency()).toBe('eur'));
test('elsewhere', () => expect(elsewhere(1)).toBe(2));
test('text', () => expect(text()).toBe('(x) => x'));
test('snapshot', () => expect(fee(2)).toMatchSnapshot());

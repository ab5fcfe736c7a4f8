const { Cart } = require('../src/cart');

test('keeps an item', () => {
  expect(new Cart().add(250).items).toHaveLength(1);
});

test('refuses a count of zero', () => {
  expect(() => new Cart().add(250, 0)).toThrow(RangeError);
});

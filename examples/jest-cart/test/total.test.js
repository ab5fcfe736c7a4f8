const { Cart } = require('../src/cart');

describe('total', () => {
  test('of nothing', () => {
    expect(new Cart().total()).toBe(0);
  });

  test('of a few', () => {
    expect(new Cart().add(250, 2).add(100).total()).toBe(600);
  });

  test('of many', () => {
    expect(new Cart().add(100, 10).total()).toBe(900);
  });
});

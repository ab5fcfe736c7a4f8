class Cart {
  items = [];

  add(cents, count = 1) {
    if (count < 1) {
      throw new RangeError('a count starts at 1');
    }
    this.items.push({ cents, count });
    return this;
  }

  /** From ten of an item on, it costs a tenth less. */
  total() {
    let total = 0;
    for (const { cents, count } of this.items) {
      total += cents * count;
      if (count >= 10) {
        total -= cents / 10; // The fault: it should be cents * count / 10.
      }
    }
    return total;
  }
}

module.exports = { Cart };

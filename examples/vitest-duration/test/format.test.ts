import { describe, expect, test } from 'vitest';
import { format } from '../src/duration';

describe('format', () => {
  test.each([
    ['seconds', 5, '5s'],
    ['minutes', 125, '2m 5s'],
    ['hours', 3725, '1h 2m 5s'],
  ])('%s', (_, total, text) => {
    expect(format(total)).toBe(text);
  });
});

import { expect, test } from 'vitest';
import { split } from '../src/duration';

test('carries over', () => {
  expect(split(3725)).toEqual({ hours: 1, minutes: 2, seconds: 5 });
});

test('refuses negative durations', () => {
  expect(() => split(-1)).toThrow(RangeError);
});

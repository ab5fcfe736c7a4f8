import { mkdirSync } from 'node:fs';
import { left, open, right } from '../src/trouble';

test('throws', () => void open(undefined));
test('is set up', () => expect(globalThis.wasSetUp).toBe(true));
test.concurrent('left', async () => void (await left()));
test.concurrent('right', async () => void (await right()));
test.skip('skipped', () => {});
test('flaky', () => expect(mkdirSync('tried', { recursive: true })).toBeUndefined());

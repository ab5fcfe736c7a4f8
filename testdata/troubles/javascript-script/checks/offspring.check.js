import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';

test('program', () => expect(String(execFileSync(process.execPath, ['src/program.js', '2'], { env: {} }))).toBe('4\n'), 60_000);

describe('thread', () => {
  let thread;
  const ask = async (word) => {
    thread ??= new Worker('./src/thread.cjs');
    thread.postMessage(word);
    return (await once(thread, 'message'))[0];
  };
  afterAll(() => thread?.terminate());
  test('left', async () => expect(await ask('left')).toBe(1), 60_000);
  test('right', async () => expect(await ask('right')).toBe(2), 60_000);
  test('again', async () => expect(await ask('left')).toBe(1), 60_000);
});

// Gives probes to the project's ES modules in a child process or a thread.
import { fileURLToPath } from 'node:url';
import journal from './journal.cjs';
import probing from './probing.cjs';

/** @type {import('node:module').LoadHook} */
export async function load(url, context, nextLoad) {
  const loaded = await nextLoad(url, context);
  const file = url.startsWith('file:') && fileURLToPath(url);
  if (!file || !loaded.format?.startsWith('module') || !probing.isProjectFile(file)) return loaded;
  const code = typeof loaded.source === 'string' ? loaded.source : new TextDecoder().decode(loaded.source);
  const module = probing.withProbes(file, code);
  if (!module) journal.note({ unparsed: file });
  return { ...loaded, source: module?.code ?? loaded.source };
}

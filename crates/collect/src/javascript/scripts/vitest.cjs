// Starts the project's Vitest with its own configuration, our coverage provider and our runner.
'use strict';

const { join } = require('node:path');
const { pathToFileURL } = require('node:url');
const { plan } = require('./plan.cjs');

async function main() {
  const { parseCLI, startVitest } = await import(pathToFileURL(join(plan.runner, 'dist', 'node.js')).href);
  const { filter, options } = parseCLI(['vitest', 'run', ...plan.arguments]);
  const jobs = plan.jobs && { minWorkers: 1, maxWorkers: plan.jobs, fileParallelism: plan.jobs > 1 };
  const vitest = await startVitest('test', filter, {
    ...options,
    ...jobs,
    run: true,
    watch: false,
    bail: plan.bail,
    includeTaskLocation: true,
    reporter: ['dot'],
    reporters: ['dot'],
    coverage: {
      enabled: true,
      provider: 'custom',
      customProviderModule: join(__dirname, 'vitest-provider.mjs'),
      reportsDirectory: join(__dirname, 'coverage'),
    },
  });
  await vitest?.close();
  process.exit();
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});

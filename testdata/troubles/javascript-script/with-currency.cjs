const [program, ...words] = process.argv.slice(3);
const env = { ...process.env, CURRENCY: 'EUR' };
process.exit(require('node:child_process').spawnSync(program, words, { env, stdio: 'inherit' }).status ?? 1);

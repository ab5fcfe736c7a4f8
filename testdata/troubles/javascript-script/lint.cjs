if (process.env.LINT_FAILS) {
  console.error('src/fee.js:1:1 is untidy');
  process.exit(1);
}

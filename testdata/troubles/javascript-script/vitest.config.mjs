export default { test: { globals: true, include: ['**/*.check.js'], coverage: { exclude: ['src/fee.js'] } } };

export default { test: { globals: true, setupFiles: ['./test/setup.js'] } };

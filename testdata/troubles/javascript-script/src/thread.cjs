const { parentPort } = require('node:worker_threads');

parentPort.on('message', (word) => {
  if (word === 'left') {
    parentPort.postMessage(1); // in the thread, left
  } else {
    parentPort.postMessage(2); // in the thread, right
  }
});

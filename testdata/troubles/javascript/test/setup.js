globalThis.wasSetUp = true;

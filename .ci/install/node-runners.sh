# shellcheck shell=bash
# Older and newer generations of each runner. Go, CMake and GoogleTest come with the machine.

npm_install runners-oldest jest@26.6.3 ava@3.15.0
npm_install runners-dated nyc@14.1.1 mocha@8.4.0 jest@20.0.4
npm_install runners-old jest@29.7.0 ts-jest@29.4.15 typescript@5.4.5 vitest@3.2.4 @vitest/browser@3.2.4 vite@6.4.6
npm_install runners-new jest@30.5.2 vitest@4.1.12 vite@8.3.4
npm_install runners-loaders mocha@10.8.2 ava@5.3.1 typescript@5.4.5 ts-node@10.9.2 tsx@4.23.16 c8@10.1.3 nyc@17.1.0
npm_install runners-plain mocha@12.0.3 ava@6.4.1 pnpm@10.28.0 yarn@1.22.22
npm_install runners-babel @babel/cli@7.28.3 @babel/core@7.28.4
npm_install runners-react react-scripts@5.0.1 react@18.3.1 react-dom@18.3.1
conda_install node16 nodejs=16
export TESTSIFT_NODE_16=$TESTSIFT_TOOLS/node16/bin
export TESTSIFT_NODE_DATED=$TESTSIFT_TOOLS/runners-dated/node_modules
export TESTSIFT_NODE_OLDEST=$TESTSIFT_TOOLS/runners-oldest/node_modules
export TESTSIFT_NODE_OLD=$TESTSIFT_TOOLS/runners-old/node_modules
export TESTSIFT_NODE_NEW=$TESTSIFT_TOOLS/runners-new/node_modules
export TESTSIFT_NODE_LOADERS=$TESTSIFT_TOOLS/runners-loaders/node_modules
export TESTSIFT_NODE_PLAIN=$TESTSIFT_TOOLS/runners-plain/node_modules
export TESTSIFT_NODE_BABEL=$TESTSIFT_TOOLS/runners-babel/node_modules
export TESTSIFT_NODE_REACT=$TESTSIFT_TOOLS/runners-react/node_modules

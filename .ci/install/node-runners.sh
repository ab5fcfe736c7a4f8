# shellcheck shell=bash
# An older and a newer generation of Jest and Vitest. Go, CMake and GoogleTest come with the machine.

npm_install runners-old jest@29.7.0 ts-jest@29.4.15 typescript@5.4.5 vitest@3.2.4 vite@6.4.6
npm_install runners-new jest@30.5.2 vitest@4.1.12 vite@8.3.4
export TESTSIFT_NODE_OLD=$TESTSIFT_TOOLS/runners-old/node_modules
export TESTSIFT_NODE_NEW=$TESTSIFT_TOOLS/runners-new/node_modules

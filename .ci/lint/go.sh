# shellcheck shell=bash
(cd crates/collect/src/go && go vet ./... && gofmt -d . | { ! grep .; })

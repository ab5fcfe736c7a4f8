#!/bin/sh
# Stands first on the PATH as `node`, for a script that overwrites NODE_OPTIONS.
shims=@SHIMS@
preload=@PRELOAD@
set -f
IFS=:
others=
for folder in $PATH; do
    [ "$folder" = "$shims" ] || others=${others:+$others:}$folder
done
export PATH="$others" NODE_OPTIONS="$NODE_OPTIONS$preload"
exec node "$@"

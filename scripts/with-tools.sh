#!/bin/sh
# with-tools.sh TOOL... -- COMMAND...
# Runs the command from the project root, after installing any of the tools that is missing.
set -eu
cd "$(dirname "$0")/.."
. scripts/tools.sh

while [ "$1" != -- ]; do
    "ensure_$1"
    shift
done
shift
echo "+ $*" >&2
exec "$@"

#!/usr/bin/env bash
# Gradescope runs this once, when it builds the autograder.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
if [ -f "$here/source/scn" ]; then cd "$here/source"; else cd "$here"; fi

# Installs the package $2, unless the program $1 is there.
need() {
  if ! command -v "$1" >/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$2"
  fi
}
# NEEDS
chmod +x scn
./scn check   # a broken suite fails the upload, and not the students

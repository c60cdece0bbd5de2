#!/bin/bash -eu
# Installs the target that the Dockerfile exported for $SANITIZER.
cp -a "$SRC/targets/$SANITIZER/." "$OUT"

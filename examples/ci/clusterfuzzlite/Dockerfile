# Exports the fuzz targets on Debian 12, where the clipcheck package installs, and copies them to the builder.
# Set the three arguments: the package that `make deb` built, its checksum, and the rule to fuzz.
FROM debian:12 AS targets
ARG CLIPCHECK_DEB_URL=https://example.com/clipcheck.deb
ARG CLIPCHECK_DEB_SHA256=0000000000000000000000000000000000000000000000000000000000000000
ARG RULE=player.ini
ADD $CLIPCHECK_DEB_URL /tmp/clipcheck.deb
RUN echo "$CLIPCHECK_DEB_SHA256  /tmp/clipcheck.deb" | sha256sum --check \
    && apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y /tmp/clipcheck.deb
COPY . /game
WORKDIR /game
RUN SANITIZER=address clipcheck fuzz "$RULE" --export /targets/address \
    && SANITIZER=undefined clipcheck fuzz "$RULE" --export /targets/undefined

FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
COPY --from=targets /targets $SRC/targets
COPY . $SRC/game
WORKDIR $SRC/game
COPY .clusterfuzzlite/build.sh $SRC/

#!/bin/sh
# Gathers the distribution's class paths in the folder $2, from the checkout $1. Many of them hold the same jar, which is
# kept once and is a symbolic link everywhere else.
set -eu
rm -rf "$2"
mkdir -p "$2/first"
cp -R "$1/echo-server/target/echo-server-lib" "$1/jmeter-plans/target/jmeter" "$1/drivers/bundle/target/drivers" "$2"
cd "$2"
find echo-server-lib jmeter drivers -name '*.jar' | LC_ALL=C sort | while read -r jar; do
    note=first/${jar##*/}
    if [ ! -f "$note" ]; then
        echo "$jar" >"$note"
    elif read -r first <"$note" && cmp -s "$first" "$jar"; then
        ln -sf "$(dirname "$jar" | sed 's#[^/][^/]*#..#g')/$first" "$jar"
    fi
done
rm -r first

#!/bin/sh
# Stands in for `npm install … --prefix FOLDER PACKAGE@VERSION`, with a Qwen that does nothing.
set -eu
[ "$1 $2" = "install --ignore-scripts" ]
while [ "$1" != --prefix ]; do shift; done
package=${3%@*}
version=${3##*@}
[ "$version" != latest ] || version=9.0.0
folder=$2/node_modules/$package
mkdir -p "$folder"
echo "{\"name\": \"$package\", \"version\": \"$version\", \"bin\": {\"qwen\": \"cli.js\"}}" >"$folder/package.json"
: >"$folder/cli.js"
if [ -n "${NPM_FAILS:-}" ]; then
  echo "npm error network is down" >&2
  exit 1
fi

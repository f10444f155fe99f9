#!/bin/sh
# A handler for 'sheaf work': posts its job to the URL in $1, and throttles the queue on a 429.
set -eu
head=$(curl -sS --dump-header - --output /dev/null --header Expect: --data-binary @- "$1")
status=$(printf '%s\n' "$head" | awk 'NR == 1 { print $2 + 0 }')
case $status in
  2??) ;;
  429)
    seconds=$(printf '%s\n' "$head" | sed -n 's/^[Rr]etry-[Aa]fter: *\([0-9]*\).*/\1/p')
    printf '{"throttle":"%ss"}' "${seconds:-1}" >"$SHEAF_OUTCOME"
    ;;
  *)
    echo "the provider answered $status" >&2
    exit 1
    ;;
esac

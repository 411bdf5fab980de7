#!/bin/sh
# Stands in for a program on the PATH. Hive copies this file to bin/NAME, and writes its variables to bin/NAME.env.
. "$0.env"

# A version manager may hand the call back to the next program of this name on the PATH, which is this one.
[ "$HIVE_SHIM" = $$ ] && PATH=$original_path
export HIVE_SHIM=$$

if [ -n "$node_options" ]; then
  case "$NODE_OPTIONS" in *"$node_options"*) ;; *) export NODE_OPTIONS="$node_options$NODE_OPTIONS" ;; esac
fi
if [ -n "$test_wrapper" ]; then
  case " $* " in *"$test_word"*) exec "$node" "$test_wrapper" "$program" "$@" ;; esac
fi
exec "$program" "$@"

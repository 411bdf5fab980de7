#!/bin/sh
# Stands in for npm, pnpm, yarn and bun during setup. Global installs and links go to the checkout's own folder.
name=$(basename "$0")
shims=$(dirname "$0")
case $PATH in *"$shims:"*) PATH=${PATH%%"$shims:"*}${PATH#*"$shims:"} ;; esac
own=$HIVE_INSTALLS

case " $* " in
  *" -g "* | *" --global "* | *" global "* | *"=global "* | *" link "* | *" unlink "* | *" ln "*) ;;
  *)
    # The stand-ins stay on the PATH for the scripts that this call runs.
    program=$(command -v "$name")
    # A version manager may hand the call back to this file, which must then step aside.
    [ "$HIVE_MANAGER" = $$ ] || PATH=$shims:$PATH
    export HIVE_MANAGER=$$
    exec "$program" "$@"
    ;;
esac

mkdir -p "$own/bin" "$own/lib/node_modules"
if [ "$name" = npm ]; then
  # npm looks for its global settings under the prefix, and `npm link NAME` for the user's link of that name.
  npm_config_globalconfig=$(npm config get globalconfig)
  export npm_config_globalconfig
  users=$(npm root --global)
  for word; do
    link=$own/lib/node_modules/$word
    case " $* " in *" link "* | *" ln "*) ;; *) continue ;; esac
    if [ -f "$users/$word/package.json" ] && [ ! -e "$link" ]; then
      mkdir -p "$(dirname "$link")" && ln -s "$users/$word" "$link"
    fi
  done
fi
export npm_config_prefix="$own"
case $name in
  pnpm) export PNPM_HOME="$own/bin" npm_config_global_dir="$own/pnpm" npm_config_global_bin_dir="$own/bin" ;;
  yarn)
    case $(yarn --version) in
      1.*) export YARN_PREFIX="$own" YARN_GLOBAL_FOLDER="$own/yarn" YARN_LINK_FOLDER="$own/yarn-links" ;;
    esac
    ;;
  bun) export BUN_INSTALL_GLOBAL_DIR="$own/bun" BUN_INSTALL_BIN="$own/bin" ;;
esac
exec "$name" "$@"

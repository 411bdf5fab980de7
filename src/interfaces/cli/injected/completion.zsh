#compdef hive
_hive() {
  local -a offers
  offers=("${(@f)$(hive completion --words -- "${(@)words[2,CURRENT]}" 2>/dev/null)}")
  offers=("${(@)offers//:/\\:}")
  offers=("${(@)offers/$'\t'/:}")
  if [[ -n $offers[1] ]]; then _describe hive offers; else _files; fi
}
compdef _hive hive

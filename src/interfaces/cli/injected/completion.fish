function __hive_offers
    set -l current (commandline -ct)
    set -l offers (hive completion --words -- (commandline -opc)[2..] "$current" 2>/dev/null)
    if set -q offers[1]
        printf '%s\n' $offers
    else
        __fish_complete_path "$current"
    end
end
complete -c hive -f -a '(__hive_offers)'

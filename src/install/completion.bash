# Completion for rekindle, which itself knows its commands, options and their values.
_rekindle() {
    local word=$2 previous=$3
    [ "$COMP_CWORD" -gt 1 ] || previous=
    mapfile -t COMPREPLY < <(compgen -W "$("$1" complete "${COMP_WORDS[1]}" "$previous" "$word")" -- "$word")
    if [ "$COMP_CWORD" -eq 1 ]; then
        mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$word")
    fi
}
complete -o default -o filenames -F _rekindle rekindle

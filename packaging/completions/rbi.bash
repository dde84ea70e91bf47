# bash completion for rbi, which itself says what may come next.
_rbi() {
    # Not COMP_WORDS, which splits sample:GOOG at the colon. Without -r, "a\ b" stays one word.
    local line=${COMP_LINE:0:COMP_POINT} quoted= words word rest
    if [[ $line == *[\ =][\"\']"$2" ]]; then
        line=${line%?"$2"}
        quoted=$2
    fi
    read -a words <<<"${line}_"
    local typed=${words[-1]%_}$quoted
    unset 'words[-1]'
    if [[ $typed == --*=* ]]; then
        words+=("${typed%%=*}")
        typed=${typed#*=}
    fi
    # bash replaces only $2, the part after the last colon.
    local kept=
    [[ $typed == *"$2" ]] && kept=${typed%"$2"}

    COMPREPLY=()
    while IFS=$'\t' read -r word rest; do
        if [[ $word == :files ]]; then
            compopt -o filenames 2>/dev/null
            [[ $kept ]] || mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$2")
        else
            COMPREPLY+=("${word#"$kept"}")
        fi
    done < <("${1/#\~/$HOME}" --complete "${words[@]:1}" "$typed" 2>/dev/null)
}
complete -F _rbi rbi

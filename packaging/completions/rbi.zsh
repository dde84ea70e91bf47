#compdef rbi
# zsh completion for rbi, which itself says what may come next.
local -a before offers
local line has_files result=1

before=("${(@Q)words[2,CURRENT-1]}")
compset -P 1 '--*=' && before+=("${IPREFIX%=}")

for line in ${(f)"$(${(Q)~words[1]} --complete "${before[@]}" "${(Q)PREFIX}" 2>/dev/null)"}; do
    if [[ $line == :files ]]; then
        has_files=1
    else
        offers+=("${${${line%%$'\t'*}//:/\\:}}${${line#*$'\t'}:+:${line#*$'\t'}}")
    fi
done

_describe -t rbi rbi offers && result=0
[[ -n $has_files ]] && _files && result=0
return result

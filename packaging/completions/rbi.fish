# fish completion for rbi, which itself says what may come next.
function __rbi_complete
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l typed (commandline --current-token --cut-at-cursor | string unescape)
    set -l kept ''
    if string match --quiet -- '--*=*' "$typed"
        set -l halves (string split --max 1 -- = "$typed")
        set --append words $halves[1]
        set kept $halves[1]=
        set typed $halves[2]
    end

    set -l program (string replace --regex -- '^~' $HOME $words[1])
    for line in ($program --complete $words[2..] "$typed" 2>/dev/null)
        if test "$line" = :files
            printf '%s\n' $kept(__fish_complete_path "$typed")
        else
            printf '%s\n' $kept$line
        end
    end
end

complete --command rbi --no-files --arguments '(__rbi_complete)'

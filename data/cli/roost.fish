# Completion of roost for fish. Commands, options and settings come from the program's own help.

function __roost_choices
    set -l words (commandline -opc)
    set -l roost $words[1]
    set -l current (commandline -ct)
    set -l operands
    for i in (seq 2 (count $words))
        if test $words[(math $i - 1)] != --data-dir; and not string match -q -- '-*' $words[$i]
            set -a operands $words[$i]
        end
    end

    if test $words[-1] = --data-dir
        __fish_complete_directories "$current"
    else if string match -q -- '-*' "$current"
        $roost $operands[1] --help 2>/dev/null |
            string replace -rf '^  (?|(?:-., |    )(--[a-z-]+)|(-.) ).*  ' '$1\t'
    else
        switch "$operands"
            case '' help
                $roost --help | string replace -rf '^  ([a-z][a-z-]*) +' '$1\t'
            case relay config kv
                $roost $operands[1] --help | string match -r '[a-z]+(?:\|[a-z]+)+' | string split '|'
            case 'config get' 'config set' 'config add' 'config remove'
                $roost config 2>/dev/null | string replace -rf '^# ([a-z-]+) [^ ]+: ' '$1\t'
            case 'import*' backup
                __fish_complete_path "$current"
        end
    end
end

complete --command roost --no-files --arguments '(__roost_choices)'

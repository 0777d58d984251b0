# Completion of roost for bash. Commands, options and settings come from the program's own help.

_roost()
{
    local roost=$1 current=$2 previous=$3 operands=() choices i
    for ((i = 1; i < COMP_CWORD; i++)); do
        case ${COMP_WORDS[i]} in
        --data-dir) [[ ${COMP_WORDS[++i]} == = ]] && ((i++)) ;;
        -*) ;;
        *) operands+=("${COMP_WORDS[i]}") ;;
        esac
    done

    if [[ $previous == --data-dir || ${operands[0]-} =~ ^(import|backup)$ && $current != -* ]]; then
        compopt -o default 2>/dev/null
        return
    elif [[ $current == -* ]]; then
        choices=$("$roost" "${operands[@]:0:1}" --help 2>/dev/null |
            sed -nE 's/^  (-., |    )(--[a-z-]+).*/\2/p; s/^  (-.) .*/\1/p')
    else
        case ${operands[*]-} in
        '' | help) choices=$("$roost" --help | sed -nE 's/^  ([a-z][a-z-]*) .*/\1/p') ;;
        relay | config | kv)
            choices=$("$roost" "${operands[0]}" --help | grep -oEm1 '[a-z]+(\|[a-z]+)+' | tr '|' ' ')
            ;;
        config\ *)
            ((${#operands[@]} == 2)) &&
                choices=$("$roost" config 2>/dev/null | sed -nE 's/^# ([a-z-]+) .*/\1/p')
            ;;
        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "${choices-}" -- "$current")
}

complete -F _roost roost

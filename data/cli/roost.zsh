#compdef roost
# Completion of roost for zsh. Commands, options and settings come from the program's own help.

local roost=$words[1] i
local -a operands choices
for ((i = 2; i < CURRENT; i++)); do
  case $words[i] in
  --data-dir) ((i++)) ;;
  -*) ;;
  *) operands+=($words[i]) ;;
  esac
done

if [[ $words[CURRENT-1] == --data-dir ]]; then
  _files -/
elif [[ $PREFIX == -* ]]; then
  choices=(${(f)"$($roost $operands[1] --help 2>/dev/null |
    sed -nE 's/^  (-., |    )(--[a-z-]+).*  /\2:/p; s/^  (-.) .*  /\1:/p')"})
  _describe option choices
else
  case "$operands" in
  '' | help)
    choices=(${(f)"$($roost --help | sed -nE 's/^  ([a-z][a-z-]*) +/\1:/p')"})
    _describe command choices
    ;;
  relay | config | kv)
    compadd -- ${(s:|:)"$($roost $operands[1] --help | grep -oEm1 '[a-z]+(\|[a-z]+)+')"}
    ;;
  config\ (get|set|add|remove))
    choices=(${(f)"$($roost config 2>/dev/null | sed -nE 's/^# ([a-z-]+) [^ ]+: /\1:/p')"})
    _describe setting choices
    ;;
  import*) _files ;;
  backup) _files -/ ;;
  esac
fi

#!/bin/bash
# Types command lines and a tab into each real shell, and checks what it offers. $1 is the program.
set -u

completions=$(cd "$(dirname "$0")/../../completions" && pwd)
HOME=$(mktemp -d)
trap 'kill "$runner"; rm -rf "$HOME"' EXIT
cd "$HOME" || exit
unset XDG_CONFIG_HOME XDG_DATA_HOME XDG_CACHE_HOME ZDOTDIR
mkdir bin functions
touch my-crontab bin/nightly-job
"$1" run @yearly --quiet --name weekly-report -- true &
runner=$!
# The shells are to see this runner, and none of another test's.
printf '#!/bin/sh\nexec %q "$@" --pid %d\n' "$1" "$runner" >bin/cronx
chmod +x bin/*
PATH=$HOME/bin:$PATH
until cronx jobs &>/dev/null; do sleep 0.05; done
cp "$completions/cronx.zsh" functions/_cronx

# bash and zsh complete only at a terminal, which zsh's zpty provides. Prints the line $2 as a tab leaves it.
at_terminal() {
  # shellcheck disable=SC2016
  TERM=dumb zsh -fc 'zmodload zsh/zpty
    zpty shell "$1"
    zpty -r shell output "*ready>*"
    zpty -wn shell "$2"$'\''\t\001print_line \n'\''
    zpty -r shell output "*<<*>>*"
    print -r -- ${${output##*<<}%%>>*}' zsh "$@"
}

common="PS1='ready>'; print_line() { echo \"<<\$*>>\"; }"
echo "source /usr/share/bash-completion/bash_completion; source '$completions/cronx.bash'; $common" >.bashrc
echo "fpath+=(~/functions); autoload compinit; compinit -u; bindkey -e; $common" >.zshrc

# Prints the line $2 as the shell $1 completes it.
completed() {
  # shellcheck disable=SC2016
  case $1 in
    bash) at_terminal "bash --rcfile .bashrc -i" "$2" ;;
    zsh) at_terminal "zsh -di" "$2" ;;
    fish)
      fish -c 'source $argv[1]; complete -C $argv[2]' "$completions/cronx.fish" "$2" |
        cut -f 1 | sed "s|^|${2% *} |"
      ;;
  esac
}

status=0
while IFS='|' read -r typed rest; do
  for shell in bash zsh fish; do
    line=$(completed "$shell" "$typed" </dev/null)
    if [[ $line != "$typed$rest" ]]; then
      echo "$shell completes \"$typed\" as \"$line\", and not \"$typed$rest\""
      status=1
    fi
  done
done <<'CASES'
cronx expl|ain
cronx help cal|endar
cronx run --max|-runs
cronx next --dialect qua|rtz
cronx convert --to=sys|temd
cronx run @daily --overlap rep|lace
cronx explain @ho|urly
cronx next --tz Asia/Kolk|ata
cronx next -f my-|crontab
cronx check -f my-crontab my-|crontab
cronx scan my-|crontab
cronx check --format sar|if
cronx next --format hum|an
cronx jobs res|ume
cronx jobs log week|ly-report
cronx run @daily --env-file my-|crontab
cronx run @daily -- nightly-j|ob
cronx run @daily -- cronx expl|ain
CASES
exit "$status"

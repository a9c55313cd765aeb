# shellcheck shell=bash
# Completion for tidepool and tidepoold. It reads their --help, so it knows what they know.

_tidepool() {
    local program=${1/#\~/$HOME} word=$2 previous=$3 command=() choices=
    COMPREPLY=()
    # Bash makes three words of --option=value.
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}

    if [[ $program != *tidepoold ]]; then
        command=("${COMP_WORDS[1]}")
        if ((COMP_CWORD == 1)) || [[ $previous == help ]]; then
            choices="--help --version $("$program" --help |
                sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')"
        fi
    fi
    if [[ $previous == --tier ]]; then
        choices='low mid high'
    elif [[ $previous == --gpu ]]; then
        choices="all none $("$program" cost --help | grep -oE '(mali|adreno|videocore)-\w+' | sort -u)"
    elif [[ $previous == --device ]]; then
        choices=$("${program%d}" devices 2> /dev/null | sed -n '1d;$d;/ unavailable /d;s/^. \([^ ]*\) .*/\1/p')
    elif [[ ! $choices && $word == -* ]]; then
        choices=$("$program" "${command[@]}" --help 2> /dev/null |
            sed -En 's/^  (-.,|   ) (--[a-z-]+).*/\2/p')
    fi
    # With no choices, bash offers files.
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _tidepool tidepool tidepoold

# Completion for bash, and for zsh after bashcompinit. It queries the program, so it is never out of date.
_clipcheck() {
    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} program=${COMP_WORDS[0]} choices=
    if ((COMP_CWORD == 1)); then
        choices=$("$program" --help | sed -n 's/^  \([a-z]*\) .*/\1/p')
    elif [[ $word == -* ]]; then
        choices=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -o -- ' --[a-z-]*')
    elif [[ $previous == --engine ]]; then
        choices='libfuzzer afl'
    elif [[ $previous == --cpu ]]; then
        choices='6502 z80'
    elif [[ $previous =~ ^(replay|explore|fuzz|prove|mutate|cost|calibrate|--rule|--partitioner)$ ]]; then
        choices=$("$program" list --names)
        [[ -z $word ]] || compopt -o plusdirs 2>/dev/null
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _clipcheck clipcheck

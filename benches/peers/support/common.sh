# Sourced by the benchmarks' run scripts, with the build directory as $1.
set -euo pipefail
export LC_ALL=C
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../../.." && pwd)
build=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export PATH=$build:$PATH CLIPCHECK_CACHE=$work/cache CLIPCHECK_KIT=$build/share/clipcheck

# run_timed COMMAND...: runs it with its output in the file `out`, and sets $seconds, $kilobytes and $code.
run_timed() {
    local start=$EPOCHREALTIME
    code=0
    /usr/bin/time -f %M -o peak "$@" >out 2>err || code=$?
    seconds=$(evaluate_expression "$EPOCHREALTIME - $start" 4)
    kilobytes=$(tail -n 1 peak)
}

# evaluate_expression EXPRESSION DECIMALS
evaluate_expression() {
    awk "BEGIN { printf \"%.$2f\", $1 }"
}

get_minimum() {
    printf '%s\n' "$@" | sort -g | sed -n 1p
}

get_median() {
    printf '%s\n' "$@" | sort -g | sed -n "$((($# + 1) / 2))p"
}

# get_json_number KEY: its first value in `out`.
get_json_number() {
    grep -m 1 -oP "\"$1\": \\K[0-9]+" out
}

print_row() {
    local IFS=$'\t'
    echo "$*"
}

exit_with_error() {
    echo "$0: $*" >&2
    cat out err >&2
    exit 1
}

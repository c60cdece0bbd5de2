# Sourced by tests. Starts an exact search that is too large to finish, with its JSON going to out.json, and waits
# until two workers have each used 0.1 s of CPU time. Sets $run to its process ID and $workers to theirs.
set -m
clipcheck explore "$SRC"/examples/drifter/{player.ini,caves.map} --break seam-snag --exhaustive --jobs 2 --json >out.json &
run=$!
for _ in $(seq 600); do
    workers=$(cat "/proc/$run/task/$run/children")
    busy_count=0
    for worker in $workers; do
        [ "$(cut -d' ' -f14 "/proc/$worker/stat")" -ge 10 ] && busy_count=$((busy_count + 1))
    done 2>/dev/null
    [ $busy_count = 2 ] && break
    sleep 0.1
done
[ $busy_count = 2 ] || { kill -9 $run; exit 9; }

# Fails if a worker is still running after 10 s.
wait_for_workers_to_exit() {
    for _ in $(seq 100); do
        grep -qs '^State:.[RSD]' $(printf '/proc/%s/status ' $workers) || return 0
        sleep 0.1
    done
    kill -9 $workers
    return 1
}

// Starts libFuzzer or afl-fuzz processes, and restarts those that terminate early.
#include "fuzz/engine/engine_pool.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static constexpr uint32_t MAX_STARTS = CC_MAX_CRASHING_CASES;
static constexpr int64_t GRACE_PERIOD_US = 5 * G_USEC_PER_SEC; // delay from the deadline to SIGKILL

// Environment variables for afl-fuzz. AFL_DISABLE_TRIM is set because trimming would bypass the custom
// mutator. The last three variables let afl-fuzz run with default system settings.
static const char *const afl_switches[] = {"AFL_CUSTOM_MUTATOR_ONLY",
                                           "AFL_DISABLE_TRIM",
                                           "AFL_NO_UI",
                                           "AFL_AUTORESUME",
                                           "AFL_FAST_CAL",
                                           "AFL_NO_AFFINITY",
                                           "AFL_SKIP_CPUFREQ",
                                           "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES"};

G_GNUC_PRINTF(2, 3)
static void add_formatted_argument(GStrvBuilder *command, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *argument = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_strv_builder_add(command, argument);
}

// The watchdog detects hangs by CPU time. The 60 s timeouts below only detect a rule that blocks.

static char **build_libfuzzer_command(const cc_engine_pool *pool, uint32_t seed) {
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    // The entropic power schedule takes up to a fifth of the time, and coverage saturates quickly without it.
    g_strv_builder_add_many(command, pool->target->program, "-verbosity=0", "-print_funcs=0",
                            "-close_fd_mask=1", "-detect_leaks=0", "-reduce_inputs=0", "-entropic=0",
                            "-timeout=60", nullptr);
    add_formatted_argument(command, "-max_len=%d", CC_MAX_FUZZ_INPUT_BYTES);
    add_formatted_argument(command, "-seed=%u", seed);
    add_formatted_argument(command, "-reload=%d", pool->count > 1);
    add_formatted_argument(command, "-artifact_prefix=%s/", pool->corpus->work_directory);
    g_strv_builder_add_many(command, pool->corpus->engine_directory, pool->corpus->directory, nullptr);
    return g_strv_builder_end(command);
}

static char **build_afl_command(const cc_engine_pool *pool, uint32_t job_index, uint32_t seed) {
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    // The `seek` power schedule ignores execution times, which makes a campaign reproducible.
    g_strv_builder_add_many(command, pool->afl_fuzz, "-p", "seek", "-t", "60000", "-m", "none", nullptr);
    add_formatted_argument(command, "-s%u", seed);
    add_formatted_argument(command, "-Sjob%u", job_index);
    g_strv_builder_add_many(command, "-i", pool->corpus->directory, "-o", pool->corpus->engine_directory,
                            "--", pool->target->program, nullptr);
    return g_strv_builder_end(command);
}

static bool start_job(cc_engine_pool *pool, cc_engine_job *job, GError **error) {
    const uint32_t index = (uint32_t)(job - pool->jobs);
    cc_random random = {pool->seed ^ (uint64_t)index << 48 ^ (uint64_t)job->start_count++ << 56};
    const uint32_t seed = 1 + cc_random_draw_below(&random, INT32_MAX - 1); // 0 would select a random seed
    g_auto(GStrv) argv = pool->target->engine == CC_AFL ? build_afl_command(pool, index, seed)
                                                        : build_libfuzzer_command(pool, seed);
    job->runs_at_start = job->shared_state->runs;
    job->shared_state->engine_pid = 0;
    const bool ok = cc_child_start(&job->engine, (const char *const *)argv, pool->environment,
                                   job->shared_state_fd, error);
    job->shared_state->engine_pid = job->engine.pid;
    return ok;
}

static bool create_shared_state(cc_engine_job *job, GError **error) {
    job->shared_state_fd = memfd_create("clipcheck-fuzz", MFD_CLOEXEC);
    void *memory =
        job->shared_state_fd < 0 || ftruncate(job->shared_state_fd, sizeof(cc_target_shared_state)) != 0
            ? MAP_FAILED
            : mmap(nullptr, sizeof(cc_target_shared_state), PROT_READ | PROT_WRITE, MAP_SHARED,
                   job->shared_state_fd, 0);
    if (memory == MAP_FAILED)
        return cc_fail(error, "cannot create shared memory for the fuzz target: %s", g_strerror(errno));
    job->shared_state = memory;
    return true;
}

static bool prepare_afl(cc_engine_pool *pool, GError **error) {
    g_autofree char *core = cc_fuzz_get_core_path();
    pool->environment = g_environ_setenv(pool->environment, "AFL_CUSTOM_MUTATOR_LIBRARY", core, true);
    for (size_t i = 0; i < G_N_ELEMENTS(afl_switches); i++)
        pool->environment = g_environ_setenv(pool->environment, afl_switches[i], "1", true);
    pool->afl_fuzz = cc_find_afl_fuzz(error);
    return pool->afl_fuzz != nullptr;
}

cc_engine_pool *cc_engine_pool_start(const cc_fuzz_target *target, const cc_rule *rule,
                                     const cc_corpus *corpus, const cc_budget *budget, GError **error) {
    const uint32_t count = budget->runs ? (uint32_t)MIN(budget->jobs, budget->runs) : budget->jobs;
    g_autoptr(cc_engine_pool) pool = g_malloc0(sizeof(cc_engine_pool) + count * sizeof(cc_engine_job));
    pool->target = target;
    pool->corpus = corpus;
    pool->environment = cc_fuzz_target_build_environment(target, rule);
    // Mixing the corpus size into the seed prevents a resumed campaign from repeating the previous campaign's
    // cases.
    pool->seed = budget->seed | (uint64_t)(corpus->count & 0xFFFF) << 32;
    pool->count = count;
    if (target->engine == CC_AFL && !prepare_afl(pool, error))
        return nullptr;
    for (uint32_t i = 0; i < count; i++) {
        cc_engine_job *job = &pool->jobs[i];
        if (!create_shared_state(job, error))
            return nullptr;
        job->shared_state->max_runs = budget->runs ? (budget->runs + i) / count : UINT64_MAX;
        job->shared_state->time_limit_us =
            budget->time_s > 0 ? (int64_t)(budget->time_s * G_USEC_PER_SEC) : INT64_MAX / 2;
        if (!start_job(pool, job, error))
            return nullptr;
    }
    return g_steal_pointer(&pool);
}

static bool report_start_failure(const cc_engine_pool *pool, const char *output_tail, GError **error) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        return cc_fail(
            error,
            "the fuzz target cannot start under 'ulimit -v'; remove the limit, or pass --no-sanitizers");
    return cc_fail(error, "%s exited before it ran a case; end of its output:\n%s",
                   cc_engine_names[pool->target->engine], output_tail);
}

static bool poll_job(cc_engine_pool *pool, cc_engine_job *job, GError **error) {
    const int64_t deadline_us = job->shared_state->deadline_us;
    const int64_t overdue_us = deadline_us ? g_get_monotonic_time() - deadline_us : -1;
    if (overdue_us > GRACE_PERIOD_US)
        kill(job->engine.pid, SIGKILL);
    g_autofree char *output_tail = nullptr;
    if (!cc_child_reap(&job->engine, false, &output_tail) || job->shared_state->finished || overdue_us >= 0)
        return true;
    const bool killed = WIFSIGNALED(job->engine.status) && WTERMSIG(job->engine.status) == SIGKILL;
    if (job->shared_state->runs == job->runs_at_start && !job->shared_state->running && !killed)
        return report_start_failure(pool, output_tail, error);
    if (job->start_count == MAX_STARTS) {
        pool->restart_limit_reached = true;
        return true;
    }
    pool->restart_count++;
    return start_job(pool, job, error);
}

bool cc_engine_pool_poll(cc_engine_pool *pool, bool *running, GError **error) {
    *running = false;
    for (cc_engine_job *job = pool->jobs; job < pool->jobs + pool->count; job++) {
        if (job->engine.pid && !poll_job(pool, job, error))
            return false;
        *running |= job->engine.pid != 0;
    }
    return true;
}

void cc_engine_pool_stop(cc_engine_pool *pool) {
    const int64_t now_us = g_get_monotonic_time();
    for (cc_engine_job *job = pool->jobs; job < pool->jobs + pool->count; job++)
        if (!job->shared_state->deadline_us || job->shared_state->deadline_us > now_us)
            job->shared_state->deadline_us = now_us;
}

void cc_engine_pool_free(cc_engine_pool *pool) {
    if (!pool)
        return;
    for (cc_engine_job *job = pool->jobs; job < pool->jobs + pool->count && job->shared_state; job++) {
        if (job->engine.pid) {
            kill(job->engine.pid, SIGTERM);
            cc_child_reap(&job->engine, true, nullptr);
        }
        munmap(job->shared_state, sizeof(cc_target_shared_state));
        close(job->shared_state_fd);
    }
    g_strfreev(pool->environment);
    g_free(pool->afl_fuzz);
    g_free(pool);
}

// Formats a calibration for the terminal.
#include "reports/views/calibration_view.h"

#include "reports/views/format.h"
#include "sim/level/level.h"

static void append_side(GString *out, const char *side, const cc_overlaps *transient,
                        const cc_overlaps *resting) {
    if (transient->count) {
        g_string_append_printf(out, "  %-6s  ", side);
        cc_append_count(out, (int64_t)transient->count, "transient overlap");
        g_string_append_printf(out, ": up to %d px deep, at (%d, %d), and up to ", transient->deepest_px,
                               transient->x, transient->y);
        cc_append_count(out, transient->longest_frames, "frame");
        g_string_append_c(out, '\n');
    }
    if (resting->count) {
        g_string_append_printf(out, "  %-6s  ", side);
        cc_append_count(out, (int64_t)resting->count, "resting overlap");
        g_string_append_printf(out, ": up to %d px deep, at (%d, %d). Not tolerated.\n", resting->deepest_px,
                               resting->x, resting->y);
    }
    if (!transient->count && !resting->count)
        g_string_append_printf(out, "  %-6s  no overlap\n", side);
}

static void append_remarks(GString *out, const cc_calibration_summary *calibration) {
    if (calibration->crossings) {
        g_string_append(out, "  The body passes through a wall, or more than half into one, ");
        cc_append_count(out, (int64_t)calibration->crossings, "time");
        g_string_append(out, ". Not tolerated.\n");
    }
    if (calibration->late_grounded.count) {
        g_string_append(out, "  The grounded flag stays set without support for up to ");
        cc_append_count(out, calibration->late_grounded.longest_frames, "frame");
        g_string_append(out, ".\n");
    }
    if (MAX(calibration->sunk_frames, calibration->hovering_frames) > calibration->grounded_frames * 3 / 4)
        g_string_append_printf(
            out, "  The body is %s the ground on most grounded frames: check the box that observe reports.\n",
            calibration->sunk_frames > calibration->hovering_frames ? "inside" : "above");
}

// The "./" prefix prevents a path that starts with a dash from being parsed as an option.
static void append_path_argument(GString *command, const char *path) {
    g_autofree char *prefixed = g_strconcat(*path == '-' ? "./" : "", path, nullptr);
    g_autofree char *argument = cc_quote_shell_argument(prefixed);
    g_string_append_printf(command, " %s", argument);
}

void cc_calibration_describe_runs(cc_calibration_summary *calibration, const char *rule,
                                  const char *break_name) {
    CC_FOR_EACH (run, &calibration->runs) {
        GString *command = g_string_new("clipcheck replay");
        append_path_argument(command, rule);
        append_path_argument(command, run->level_path);
        append_path_argument(command, run->script_path);
        if (break_name) {
            g_autofree char *argument = cc_quote_shell_argument(break_name);
            g_string_append_printf(command, " --break %s", argument);
        }
        cc_replace_string(&run->command, g_string_free(command, false));
    }
}

// Appends `heading` and the runs whose `is_tolerated` matches, unless there are none.
static void append_runs(GString *out, const cc_calibration_summary *calibration, bool is_tolerated,
                        const char *heading) {
    CC_FOR_EACH (run, &calibration->runs) {
        if (run->is_tolerated != is_tolerated)
            continue;
        if (heading)
            g_string_append_printf(out, "\n%s\n", g_steal_pointer(&heading));
        g_string_append_printf(out, "  %-15s  %s\n", run->name, run->command);
    }
}

char *cc_calibration_format(const cc_calibration_summary *calibration) {
    GString *out = g_string_new("Overlaps in ");
    cc_append_count(out, (int64_t)calibration->frames, "frame");
    g_string_append(out, " of random input:\n");
    for (cc_side side = 0; side < CC_SIDES; side++)
        append_side(out, cc_side_names[side], &calibration->transient[side], &calibration->resting[side]);
    append_remarks(out, calibration);
    const cc_tolerance *proposal = &calibration->proposal;
    g_string_append_printf(out,
                           "\nProposed, for the rule's .ini file:\n\n[contract]\n"
                           "overlap-left = %d\noverlap-right = %d\noverlap-top = %d\noverlap-bottom = %d\n"
                           "overlap-frames = %d\ngrounded-frames = %d\n",
                           proposal->left_px, proposal->right_px, proposal->top_px, proposal->bottom_px,
                           proposal->frames, proposal->grounded_frames);
    append_runs(out, calibration, true,
                "Each of these runs ends with the case that needs a tolerance. Replay it before you accept "
                "that value:");
    append_runs(out, calibration, false, "Each of these runs ends with an overlap that is not tolerated:");
    return g_string_free(out, false);
}

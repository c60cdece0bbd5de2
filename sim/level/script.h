// Input scripts (.joy): the buttons pressed on each frame, and expected values of the body's state.
#pragma once

#include "sim/support/text.h"

enum { CC_MAX_BUTTONS = 32, CC_MAX_SCRIPT_FRAMES = 10000000 };

/// The button names of a rule that declares none.
#define CC_DEFAULT_BUTTONS "up down left right fire"

/// A rule's button names (bit 0 first) and counter names. Each list ends in nullptr.
typedef struct cc_names {
    char **buttons;
    char **counters;
} cc_names;

/// The subject of an expectation. Counter n is CC_EXPECT_COUNTER + n.
enum { CC_EXPECT_X, CC_EXPECT_Y, CC_EXPECT_GROUNDED, CC_EXPECT_COUNTER };

typedef struct cc_expectation {
    uint32_t frame_count; // number of steps after which `subject` must equal `value`
    int32_t subject;
    int32_t value;
} cc_expectation;

/// A script that is not from cc_script_new or a parser may borrow its arrays, as in a fuzz target.
typedef struct cc_script {
    uint32_t *buttons; // one button mask per frame
    uint32_t frame_count;
    cc_expectation *expectations; // expectations in frame order
    uint32_t expectation_count;
} cc_script;

/// Returns a script with a copy of `buttons`, or with no button pressed if `buttons` is nullptr.
cc_script *cc_script_new(const uint32_t *buttons, uint32_t frame_count);
void cc_script_free(cc_script *script);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_script, cc_script_free)

/// Parses `text`, whose first line is line `first_line` of `file`.
cc_script *cc_script_parse(const char *text, const char *file, int32_t first_line, const cc_names *names,
                           GError **error);
/// Reads a script file, which must have at least one frame.
cc_script *cc_script_read(const char *path, const cc_names *names, GError **error);

/// Formats the first `frame_count` frames and their expectations.
char *cc_script_format(const cc_script *script, uint32_t frame_count, const cc_names *names);

/// Formats a button mask, as in "down+fire" or "none".
char *cc_buttons_format(uint32_t buttons, const cc_names *names);

/// Returns "x", "y", "grounded" or the name of a counter.
const char *cc_expectation_get_subject_name(int32_t subject, const cc_names *names);

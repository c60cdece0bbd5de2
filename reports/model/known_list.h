// The known list: findings that do not fail a build. Each line is RULE PROPERTY [SIGNATURE [LEVEL]], where
// the signature * matches any signature and LEVEL is a level's file name.
#pragma once

#include "reports/model/finding.h"

typedef struct cc_known_list cc_known_list;

[[nodiscard]] cc_known_list *cc_known_list_read(const char *path, GError **error);
void cc_known_list_free(cc_known_list *known_list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_known_list, cc_known_list_free)

/// Returns whether an entry matches `finding`. A `known_list` of nullptr is empty.
bool cc_known_list_contains(const cc_known_list *known_list, const cc_finding *finding);

/// Appends each new finding in `findings` to the list at `path`, which need not exist, and marks the finding
/// as known.
[[nodiscard]] bool cc_known_list_accept(const char *path, GPtrArray *findings, GError **error);

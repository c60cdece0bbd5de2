// An archive of states by persistent flag, which lets the archive search carry a key back to its door.
//
// The main archive keeps one state per position, so it discards a state that differs only in a flag, a
// counter or a room number. This archive finds such variables itself: a byte or bit of the snapshot is
// persistent if bursts seldom change it. Each value of a persistent variable is a feature, and a state is
// kept if it is the first with one of its features at its position (novelty, as in Iterated Width). The first
// few combinations of features count as features too. Of two states with the same feature and position, the
// one with more irreversible changes is kept, so that collected items accumulate.
#pragma once

#include "sim/rule/snapshot.h"
#include "sim/support/random.h"

/// The archive stores only ids. The caller owns the states.
typedef struct cc_flag_archive cc_flag_archive;

/// Returns a new archive, which stays allocated until the worker process exits.
[[nodiscard]] cc_flag_archive *cc_flag_archive_new(const cc_snapshots *snapshots);

/// Records which bytes a burst changed, given the snapshots from before and after it.
void cc_flag_archive_observe_burst(cc_flag_archive *archive, const uint64_t *before, uint32_t before_words,
                                   const uint64_t *after, uint32_t after_words);

/// Adds the last `after` snapshot as the state `id` at `position_key` if it is novel. Returns whether it was
/// added, in which case the caller must keep that state.
bool cc_flag_archive_offer_state(cc_flag_archive *archive, uint64_t position_key, uint32_t id);

/// Sets `*id` to the state from which to run the next burst. Returns false if there is none.
bool cc_flag_archive_select_state(cc_flag_archive *archive, cc_random *random, uint32_t *id);

/// Returns an estimate of the memory use of `archive`, in bytes.
uint64_t cc_flag_archive_count_bytes(const cc_flag_archive *archive);

// The format of the log that the access tracer writes and the build cache reads.
#pragma once

#define CC_ACCESS_LOG_VARIABLE "CLIPCHECK_ACCESS_LOG"
/// The working directory of clipcheck. A process with the same working directory logs relative paths
/// unchanged.
#define CC_ACCESS_DIRECTORY_VARIABLE "CLIPCHECK_ACCESS_DIRECTORY"

/// A record consists of a cc_access_kind character, a path or a name, and a NUL.
typedef enum cc_access_kind : char {
    CC_ACCESS_FILE = 'f',     ///< A path that was opened or probed, whether or not it exists.
    CC_ACCESS_LISTING = 'd',  ///< A directory whose entries were listed.
    CC_ACCESS_VARIABLE = 'e', ///< An environment variable that was read.
    CC_ACCESS_UNKNOWN = 'u',  ///< A program that could not be traced.
} cc_access_kind;

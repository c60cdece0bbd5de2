// Commands shared by the report suites. Each saves its results in the directory `out`.
#pragma once

#define LOW_PLATFORM "clipcheck explore c64-slope $SRC/corpus/slopes/low-platform.map --jobs 1 --out out"

// The level and the rule file of HOSTILE_RUN have names that a shell, an HTML page or a terminal would
// interpret.
#define HOSTILE_NAME "<img src=x onerror=alert(3)>'\"`touch pwned`$(touch pwned)|&amp;\033[31m"
#define HOSTILE_RUN                                                                                          \
    "name=$(cat name); cp $SRC/tests/data/ghost.c \"$name.c\"; printf 'WWW\\nW@W\\nWWW\\n' > "               \
    "\"$name.map\"; "                                                                                        \
    "clipcheck explore \"$name.c\" \"$name.map\" --jobs 1 --out out"

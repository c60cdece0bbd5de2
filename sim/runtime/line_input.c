// Replaces getline and getdelim, whose libc versions would allocate the line outside the rule's heap.
#include "sim/runtime/libc_forwarding.h"

#include <stdlib.h>
#include <sys/types.h>

// <stdio.h> is not included, because it defines getline inline.
typedef struct stream stream;
int getc(stream *file);
ssize_t __getdelim(char **line, size_t *capacity, int delimiter, stream *file);
ssize_t getdelim(char **line, size_t *capacity, int delimiter, stream *file);
ssize_t getline(char **line, size_t *capacity, stream *file);

REPLACEMENT ssize_t __getdelim(char **line, size_t *capacity, int delimiter, stream *file) {
    size_t length = 0;
    for (int character; (character = getc(file)) >= 0;) {
        if (!*line || length + 2 > *capacity) {
            *capacity = 2 * length + 128;
            *line = realloc(*line, *capacity); // NOLINT(bugprone-suspicious-realloc-usage): it never fails
        }
        (*line)[length++] = (char)character;
        (*line)[length] = '\0';
        if (character == (unsigned char)delimiter)
            break;
    }
    return length ? (ssize_t)length : -1;
}

REPLACEMENT ssize_t getdelim(char **line, size_t *capacity, int delimiter, stream *file) {
    return __getdelim(line, capacity, delimiter, file);
}

REPLACEMENT ssize_t getline(char **line, size_t *capacity, stream *file) {
    return __getdelim(line, capacity, '\n', file);
}

/* C constructs that are difficult to mutate. Each step passes every value that it computes to mix(). */
#ifndef TANGLE_H
#define TANGLE_H

#define SLOTS 3
#define BIAS 1 + 2 // NOLINT(bugprone-macro-parentheses)
#define MODE 2
#define CELL(x) ((x) >> SHIFT)
#define SHIFT 1
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define MIX(value)                                                                                           \
    do {                                                                                                     \
        mix(value);                                                                                          \
    } while (0)
#define NAMED(n) weight_##n

enum phase { RESTING, RISING = 4, FALLING };

extern const short ramp[];
void mix(long value);
long other_half(int tick);

static inline int twice(int value) {
    return value + value;
}

#ifndef EXTRA
#define EXTRA 0
#endif

#endif

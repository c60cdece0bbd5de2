// Game code that uses the standard library.
#include "checksum.hpp"

#include <vector>

static std::vector<int> history{16};

void step_library(int tick) {
    history.push_back(tick);
    for (auto entry = history.begin(); entry != history.end(); ++entry)
        mix(*entry);
}

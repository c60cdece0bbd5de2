// C++ constructs that are difficult to mutate.
#include "checksum.hpp"
#include "geometry.hpp"

using namespace engine::geometry;

int Square::measure(int margin) const {
    return is_solid ? Shape::measure(margin) * static_cast<int>(friction) : margin;
}

namespace {

enum class Phase : char { rising = 5, falling };

constexpr float gravity = 0.5f;
const short heights[] = {6, 9};
const Square startup_square(7);

template <int Count> struct Buffer {
    static int get_capacity() {
        if constexpr (Count > 2)
            return Count;
        return {};
    }
};

template <typename Function> void call_twice(int argument, Function function) {
    function(argument);
    function(argument);
}

int measure_type(char) {
    return sizeof(char);
}

int measure_type(int) {
    return sizeof(int);
}

void mix_constants(int tick) {
    const int rows = 3;
    mix(Buffer<rows>::get_capacity() + Buffer<double_count(1)>::get_capacity());
    mix(Buffer<double_count(4)>::get_capacity());
    mix(static_cast<long>(gravity * 10) + static_cast<long>(Phase::falling) + heights[tick & 1]);
    mix(startup_square.measure(tick) + Shape(tick).measure() + 1'000);
}

void mix_values(int tick) {
    const Vector<int> position{tick, 8};
    const auto moved = position + -Vector<int>{tick, tick};
    if (moved != position)
        mix(moved.y);
    int cells[] = {11, 12};
    int &cell = cells[tick % 2];
    cell++;
    for (const auto &value : cells)
        mix(value);
    const char small = static_cast<char>(tick);
    auto negated = -small;
    mix(measure_type(negated));
    if (const auto [x, y] = Vector<int>{13, tick}; x < y * y)
        mix(x);
}

} // namespace

void step_language(int tick) {
    mix_constants(tick);
    mix_values(tick);
    auto scale = [&](auto value) { return value * tick; };
    call_twice(tick + 14, [scale](int value) { mix(scale(value) - 15); });
}

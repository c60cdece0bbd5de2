// Classes and templates that are defined in a header.
#pragma once

namespace engine::geometry {

template <typename T> struct Vector {
    T x, y;

    constexpr Vector operator+(Vector other) const {
        return {x + other.x, y + other.y};
    }
    constexpr Vector operator-(Vector other) const {
        return {x - other.x, y - other.y};
    }
    constexpr Vector operator-() const {
        return Vector{} - *this;
    }
    friend bool operator==(const Vector &, const Vector &) = default;
};

class Shape {
  public:
    explicit Shape(int size) : size(size) {}
    virtual ~Shape() = default;
    virtual int measure(int margin = 4) const {
        return size + margin;
    }

  private:
    int size;
};

class Square final : public Shape {
  public:
    explicit Square(int side) : Shape(side * side), friction{3} {}
    int measure(int margin) const override;

  private:
    float friction;
    bool is_solid = true;
};

constexpr int double_count(int count) {
    return count + count;
}

} // namespace engine::geometry

/* Screen rectangles, passed and returned by value. */
#include <stdbool.h>

struct point {
    int x, y;
};

struct rect {
    struct point min, max;
};

static int smaller(int a, int b) { return a < b ? a : b; }
static int larger(int a, int b) { return a > b ? a : b; }

struct point rect_center(struct rect r) {
    struct point c = {r.min.x + (r.max.x - r.min.x) / 2,
                      r.min.y + (r.max.y - r.min.y) / 2};
    return c;
}

bool rect_contains(struct rect r, struct point p) {
    return p.x >= r.min.x && p.x < r.max.x && p.y >= r.min.y && p.y < r.max.y;
}

struct rect rect_intersect(struct rect a, struct rect b) {
    struct rect r;
    r.min.x = larger(a.min.x, b.min.x);
    r.min.y = larger(a.min.y, b.min.y);
    r.max.x = smaller(a.max.x, b.max.x);
    r.max.y = smaller(a.max.y, b.max.y);
    if (r.min.x >= r.max.x || r.min.y >= r.max.y)
        return (struct rect){{0, 0}, {0, 0}};
    return r;
}

long rect_overlap_area(struct rect a, struct rect b) {
    struct rect r = rect_intersect(a, b);
    return (long)(r.max.x - r.min.x) * (r.max.y - r.min.y);
}

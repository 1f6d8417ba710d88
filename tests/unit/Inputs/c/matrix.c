/* Three-by-three matrices for transforming points in the plane. */
struct vec2 {
    double x, y;
};

struct mat3 {
    double m[3][3];
};

static const struct mat3 identity = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

struct mat3 mat3_translation(struct vec2 by) {
    struct mat3 r = identity;
    r.m[0][2] = by.x;
    r.m[1][2] = by.y;
    return r;
}

struct mat3 mat3_multiply(const struct mat3 *a, const struct mat3 *b) {
    struct mat3 r = {0};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            for (int k = 0; k < 3; k++)
                r.m[i][j] += a->m[i][k] * b->m[k][j];
    return r;
}

void mat3_transpose(struct mat3 *a) {
    for (int i = 1; i < 3; i++) {
        for (int j = 0; j < i; j++) {
            double t = a->m[i][j];
            a->m[i][j] = a->m[j][i];
            a->m[j][i] = t;
        }
    }
}

struct vec2 mat3_apply(struct mat3 a, struct vec2 p) {
    struct vec2 r = {a.m[0][0] * p.x + a.m[0][1] * p.y + a.m[0][2],
                     a.m[1][0] * p.x + a.m[1][1] * p.y + a.m[1][2]};
    return r;
}

/* A string that grows on the heap. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct builder {
    char *text;
    size_t len, cap;
};

static int reserve(struct builder *b, size_t need) {
    if (need <= b->cap)
        return 0;
    size_t cap = b->cap ? b->cap * 2 : 32;
    if (cap < need)
        cap = need;
    char *text = realloc(b->text, cap);
    if (!text)
        return -1;
    b->text = text;
    b->cap = cap;
    return 0;
}

struct builder builder_new(void) {
    struct builder b = {NULL, 0, 0};
    return b;
}

int builder_append(struct builder *b, const char *s) {
    size_t n = strlen(s);
    if (reserve(b, b->len + n + 1) < 0)
        return -1;
    memcpy(b->text + b->len, s, n + 1);
    b->len += n;
    return 0;
}

int builder_append_int(struct builder *b, int value) {
    char digits[16];
    snprintf(digits, sizeof digits, "%d", value);
    return builder_append(b, digits);
}

void builder_release(struct builder *b) {
    free(b->text);
    *b = builder_new();
}

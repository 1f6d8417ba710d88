/* Small routines that walk over C strings. */
#include <ctype.h>
#include <string.h>

static int is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

char *trim(char *s) {
    while (is_blank(*s))
        s++;
    char *end = s + strlen(s);
    while (end > s && is_blank(end[-1]))
        end--;
    *end = '\0';
    return s;
}

unsigned count_words(const char *s) {
    unsigned words = 0;
    int inside = 0;
    for (; *s; s++) {
        if (!inside && !is_blank(*s))
            words++;
        inside = !is_blank(*s);
    }
    return words;
}

void make_upper(char *s) {
    for (; *s; s++)
        *s = (char)toupper((unsigned char)*s);
}

int is_source_file(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot && (strcmp(dot, ".c") == 0 || strcmp(dot, ".h") == 0);
}

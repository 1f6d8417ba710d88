/* Named integer settings with limits. */
#include <stdio.h>
#include <string.h>

struct setting {
    const char *name;
    int value, min, max;
};

static struct setting settings[] = {
    {"width", 80, 20, 400},
    {"indent", 4, 0, 16},
    {"retries", 3, 0, 10},
    {"timeout", 30, 1, 3600},
};
#define SETTING_COUNT (sizeof settings / sizeof settings[0])

int settings_dirty;

static struct setting *lookup(const char *name) {
    for (size_t i = 0; i < SETTING_COUNT; i++)
        if (strcmp(settings[i].name, name) == 0)
            return &settings[i];
    return NULL;
}

int setting_get(const char *name, int fallback) {
    const struct setting *s = lookup(name);
    return s ? s->value : fallback;
}

int setting_set(const char *name, int value) {
    struct setting *s = lookup(name);
    if (!s || value < s->min || value > s->max)
        return -1;
    settings_dirty |= s->value != value;
    s->value = value;
    return 0;
}

void settings_print(void) {
    printf("Current settings:\n");
    for (size_t i = 0; i < SETTING_COUNT; i++)
        printf("  %-8s %d\n", settings[i].name, settings[i].value);
}

/* Levelled logging with a replaceable output callback. */
#include <stdbool.h>
#include <stdio.h>

enum level { LOG_DEBUG, LOG_INFO, LOG_WARNING, LOG_ERROR };
typedef void (*log_sink)(const char *line);

static void print_line(const char *line) {
    printf("%s\n", line);
}

enum level log_threshold = LOG_INFO;
static const char *prefixes[] = {"debug", "info", "warning", "error"};
static log_sink sink = print_line;
static unsigned line_number;
static bool had_error;

log_sink log_set_sink(log_sink replacement) {
    log_sink old = sink;
    sink = replacement ? replacement : print_line;
    return old;
}

void log_message(enum level level, const char *text) {
    char line[120];
    if (level == LOG_ERROR)
        had_error = true;
    if (level < log_threshold)
        return;
    snprintf(line, sizeof line, "%4u %s: %s", ++line_number, prefixes[level], text);
    sink(line);
}

void log_deprecation_once(void) {
    static bool warned;
    if (!warned) {
        warned = true;
        log_message(LOG_WARNING, "this option is deprecated");
    }
}

int log_exit_status(void) {
    return had_error ? 1 : 0;
}

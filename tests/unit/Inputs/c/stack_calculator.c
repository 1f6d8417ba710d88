/* A postfix calculator over single digits, with wrapping arithmetic. */
#include <stdbool.h>

#define MAX_DEPTH 16

static unsigned stack[MAX_DEPTH];
static int depth;
static bool failed;

static unsigned pop(void) {
    if (depth > 0)
        return stack[--depth];
    failed = true;
    return 0;
}

void calc_push(unsigned value) {
    if (depth < MAX_DEPTH)
        stack[depth++] = value;
    else
        failed = true;
}

void calc_apply(char op) {
    unsigned b = pop();
    unsigned a = pop();
    switch (op) {
    case '+': calc_push(a + b); break;
    case '-': calc_push(a - b); break;
    case '*': calc_push(a * b); break;
    case '/':
        if (b == 0)
            failed = true;
        else
            calc_push(a / b);
        break;
    default:
        failed = true;
    }
}

bool calc_evaluate(const char *text, unsigned *result) {
    depth = 0;
    failed = false;
    for (const char *p = text; *p && !failed; p++) {
        if (*p >= '0' && *p <= '9')
            calc_push((unsigned)(*p - '0'));
        else if (*p != ' ')
            calc_apply(*p);
    }
    *result = pop();
    return !failed && depth == 0;
}

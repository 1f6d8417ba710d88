/* The state machine of a garage door opener. */
#include <stdbool.h>

enum door_state { CLOSED, OPENING, OPEN, CLOSING };
enum door_event { BUTTON, END_STOP, OBSTACLE };

static enum door_state state = CLOSED;
static bool locked;
static unsigned cycles;

void door_handle(enum door_event event) {
    switch (state) {
    case CLOSED:
        if (event == BUTTON && !locked)
            state = OPENING;
        break;
    case OPENING:
        if (event == END_STOP)
            state = OPEN;
        break;
    case OPEN:
        if (event == BUTTON)
            state = CLOSING;
        break;
    case CLOSING:
        if (event == END_STOP) {
            state = CLOSED;
            cycles++;
        } else {
            state = OPENING;
        }
        break;
    }
}

void door_lock(bool on) {
    locked = on;
}

const char *door_status(void) {
    static const char *const names[] = {"closed", "opening", "open", "closing"};
    return state == CLOSED && locked ? "locked" : names[state];
}

bool door_needs_service(void) {
    return cycles >= 5000;
}

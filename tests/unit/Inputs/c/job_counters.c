/* Counters that worker threads share, using C11 atomics. */
#include <stdatomic.h>
#include <stdbool.h>

static atomic_uint next_ticket = 1;
static atomic_int running;
static atomic_bool stopping;
atomic_int jobs_peak;

static void raise_peak(int now) {
    int seen = atomic_load_explicit(&jobs_peak, memory_order_relaxed);
    while (seen < now && !atomic_compare_exchange_weak(&jobs_peak, &seen, now))
        continue;
}

/* Returns a ticket, or zero once shutdown has begun. */
unsigned job_begin(void) {
    int now = atomic_fetch_add(&running, 1) + 1;
    if (atomic_load(&stopping)) {
        atomic_fetch_sub(&running, 1);
        return 0;
    }
    raise_peak(now);
    return atomic_fetch_add_explicit(&next_ticket, 1, memory_order_relaxed);
}

void job_end(void) {
    atomic_fetch_sub_explicit(&running, 1, memory_order_release);
}

bool jobs_request_stop(void) {
    return !atomic_exchange(&stopping, true);
}

bool jobs_finished(void) {
    return atomic_load(&stopping) && atomic_load(&running) == 0;
}

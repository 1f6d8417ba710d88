#include "launch.h"

KERNEL BOUNDS(128) void prefix_sums(int *data) {
  SHARED int rows[2][128];
  unsigned from = 0;
  rows[0][item(x)] = data[place(x)];
  meet();
  for (unsigned step = 1; step < width(x); step *= 2, from ^= 1) {
    rows[from ^ 1][item(x)] = rows[from][item(x)] + (item(x) >= step ? rows[from][item(x) - step] : 0);
    meet();
  }
  data[place(x)] = rows[from][item(x)];
}

KERNEL BOUNDS(256) void three_tables(float *out, const float *in, const char *marks) {
  SHARED char mark[256];
  SHARED double wide[3];
  SHARED float value[257];
  mark[item(x)] = marks[place(x)];
  value[item(x)] = in[place(x)];
  if (item(x) < 3) wide[item(x)] = item(x) * 0.25;
  meet();
  out[place(x)] = mark[item(x) ^ 1] ? value[item(x) + 1] : (float)wide[item(x) % 3];
}

KERNEL void keep_positive(int *kept, unsigned *count, const int *in, unsigned n) {
  if (place(x) < n && in[place(x)] > 0) kept[atomic(fetch_add, RELAXED, DEVICE, count, 1u)] = in[place(x)];
}

KERNEL BOUNDS(256) void group_maximum(int *greatest, const int *in) {
  SHARED int best;
  if (!item(x)) best = -0x7fffffff;
  meet();
  atomic(fetch_max, RELAXED, WRKGRP, &best, in[place(x)]);
  meet();
  if (!item(x)) atomic(fetch_max, ACQ_REL, SYSTEM, greatest, best);
}

KERNEL BOUNDS(128) void last_group_adds(int *total, int *parts, unsigned *tickets, unsigned groups) {
  SHARED bool is_last;
  if (!item(x)) {
    parts[group(x)] = group(x) * 3;
    fence(SEQ_CST, "agent");
    is_last = atomic(fetch_add, RELAXED, DEVICE, tickets, 1u) == groups - 1;
    fence(ACQUIRE, "agent");
  }
  meet();
  if (is_last && item(x) < 4) atomic(fetch_add, RELAXED, DEVICE, total, parts[item(x)]);
}

KERNEL void claim_slots(unsigned *slots, unsigned *won) {
  unsigned empty = 0;
  won[place(x)] = __scoped_atomic_compare_exchange_n(slots + place(x) / 2, &empty, place(x) + 1, false,
                                                     __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE, __MEMORY_SCOPE_DEVICE);
}

KERNEL void mark_bytes(unsigned char *flags, const unsigned *which) {
  atomic(fetch_add, SEQ_CST, SYSTEM, flags + (which[place(x)] & 63), 1);
}

DEVICE __attribute__((noinline)) void announce(int *box, int *ready, int value) {
  *box = value;
  atomic(store_n, SEQ_CST, SYSTEM, ready, value);
}
KERNEL void ask_and_answer(int *boxes, int *ready, int *asked) {
  announce(boxes + place(x), ready + place(x), 7);
  boxes[place(x) + 1024] = atomic(load_n, SEQ_CST, SYSTEM, asked + place(x));
}

KERNEL void dynamic_pairs(int *data) {
  extern SHARED int spare[];
  spare[item(x)] = data[place(x)];
  meet();
  data[place(x)] += spare[item(x) ^ 1];
}

struct Point { float x, y, z; };
KERNEL BOUNDS(64) void neighbours_height(float *out, const Point *in) {
  SHARED Point points[64];
  points[item(x)] = in[item(x)];
  meet();
  out[item(x)] = points[item(x) ^ 1].y;
}

KERNEL void weigh(float *out, const float *values, const float *weights, unsigned n) {
  float sum = 0;
  for (unsigned i = 0; i < n % 4; i++) sum += values[i] * weights[i];
  out[place(x)] = sum;
}

DEVICE __attribute__((noinline)) int through_the_stack(int index) {
  volatile int cells[32];
  cells[index & 31] = index;
  return cells[index & 31];
}
KERNEL void ends_in_a_call(int *out, int index) { out[place(x)] = through_the_stack(index); }

KERNEL BOUNDS(128) void tell_all(int *box, int *out, int value) {
  if (!item(x)) *box = value;
  meet();
  out[item(x)] = *box;
}

KERNEL void look_at(unsigned *flag, unsigned *out) { out[place(x)] = atomic(fetch_or, ACQUIRE, DEVICE, flag, 0u); }

KERNEL void clear_both(unsigned *cells, unsigned mask) { atomic(fetch_nand, RELAXED, DEVICE, cells + place(x), mask); }

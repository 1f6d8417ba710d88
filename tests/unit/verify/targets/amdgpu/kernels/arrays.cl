#include "launch.h"

kernel void blur_volume(global float *out, global const float *in, int nx, int ny, int nz) {
  int x = place(x), y = place(y), z = place(z);
  if (x >= nx || y >= ny || z < 1 || z >= nz - 1) return;
  long at = ((long)z * ny + y) * nx + x, plane = (long)nx * ny;
  out[at] = (in[at - plane] + in[at + plane]) * 0.5f;
}

kernel void lower_bound(global uint *found, global const int *sorted, global const int *keys, uint n) {
  int key = keys[place(x)];
  uint low = 0, high = n;
  while (low < high) {
    uint middle = low + (high - low) / 2;
    if (sorted[middle] < key) low = middle + 1; else high = middle;
  }
  found[place(x)] = low;
}

constant uchar ONES[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
kernel void count_ones(global uchar *counts, global const ushort *words) {
  ushort word = words[place(x)];
  counts[place(x)] = ONES[word & 15] + ONES[word >> 4 & 15] + ONES[word >> 8 & 15] + ONES[word >> 12];
}

kernel void reverse_group(global short *data, local short *spare) {
  spare[item(x)] = data[place(x)];
  meet();
  data[place(x)] = spare[width(x) - 1 - item(x)];
}

kernel void hand_over(global int *box, global int *ready, int value) {
  box[place(x)] = value;
  atomic(store_n, RELEASE, DEVICE, ready + place(x), 1);
}

kernel void take_over(global int *out, global int *box, global int *ready) {
  if (atomic(load_n, ACQUIRE, DEVICE, ready + place(x))) out[place(x)] = box[place(x)];
}

/* Sorting and searching arrays of integers. */
#include <stdlib.h>
#include <string.h>

void insertion_sort(int *a, size_t n) {
    for (size_t i = 1; i < n; i++) {
        int item = a[i];
        size_t j = i;
        for (; j > 0 && a[j - 1] > item; j--)
            a[j] = a[j - 1];
        a[j] = item;
    }
}

size_t lower_bound(const int *a, size_t n, int key) {
    size_t low = 0, high = n;
    while (low < high) {
        size_t mid = low + (high - low) / 2;
        if (a[mid] < key)
            low = mid + 1;
        else
            high = mid;
    }
    return low;
}

static int compare_ints(const void *left, const void *right) {
    int a = *(const int *)left, b = *(const int *)right;
    return (a > b) - (a < b);
}

int median(const int *a, size_t n, int *result) {
    int *copy = n ? malloc(n * sizeof *copy) : NULL;
    if (!copy)
        return -1;
    memcpy(copy, a, n * sizeof *copy);
    qsort(copy, n, sizeof *copy, compare_ints);
    *result = copy[n / 2];
    free(copy);
    return 0;
}

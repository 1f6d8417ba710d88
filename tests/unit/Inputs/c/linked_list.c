/* A singly linked list of integers. */
#include <stdlib.h>

struct node {
    struct node *next;
    int value;
};

int list_insert_sorted(struct node **link, int value) {
    struct node *fresh = malloc(sizeof *fresh);
    if (!fresh)
        return -1;
    while (*link && (*link)->value < value)
        link = &(*link)->next;
    fresh->value = value;
    fresh->next = *link;
    *link = fresh;
    return 0;
}

struct node *list_reverse(struct node *head) {
    struct node *done = NULL;
    while (head) {
        struct node *rest = head->next;
        head->next = done;
        done = head;
        head = rest;
    }
    return done;
}

long list_sum(const struct node *head) {
    long sum = 0;
    for (; head; head = head->next)
        sum += head->value;
    return sum;
}

void list_free(struct node *head) {
    while (head) {
        struct node *rest = head->next;
        free(head);
        head = rest;
    }
}

/* An unbalanced binary search tree with an in-order visitor. */
#include <stdlib.h>

struct tree {
    int key;
    struct tree *left, *right;
};

static struct tree **find_slot(struct tree **slot, int key) {
    while (*slot && (*slot)->key != key)
        slot = key < (*slot)->key ? &(*slot)->left : &(*slot)->right;
    return slot;
}

struct tree *tree_add(struct tree **root, int key) {
    struct tree **slot = find_slot(root, key);
    if (!*slot) {
        *slot = malloc(sizeof **slot);
        if (*slot)
            **slot = (struct tree){.key = key};
    }
    return *slot;
}

int tree_contains(struct tree *root, int key) {
    return *find_slot(&root, key) != NULL;
}

void tree_visit(const struct tree *t, void (*visit)(int, void *), void *context) {
    if (!t)
        return;
    tree_visit(t->left, visit, context);
    visit(t->key, context);
    tree_visit(t->right, visit, context);
}

int tree_pop_min(struct tree **slot, int *key) {
    if (!*slot)
        return 0;
    while ((*slot)->left)
        slot = &(*slot)->left;
    struct tree *min = *slot;
    *key = min->key;
    *slot = min->right;
    free(min);
    return 1;
}

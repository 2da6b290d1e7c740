/* A frame's name, with what the readers know of its function. Colours go by both. */
#ifndef LAYOUT_DESCRIBED_NAME_H
#define LAYOUT_DESCRIBED_NAME_H

#include "model/tree.h"

struct described_name {
    struct span name;
    struct span module;
    struct span file;
    enum function_kind kind;
    bool has_other_files;
};

static inline struct described_name describe_name(const rk_tree *tree, struct span name)
{
    struct name_facts facts =
        tree_facts(tree, tree->facts.count ? intern_find(&tree->names, name) : 0);
    return (struct described_name){name, tree_string(tree, facts.module),
                                   tree_string(tree, facts.file), facts.kind,
                                   facts.has_other_files};
}

#endif

/* A V8 CPU profile, or a chunk of one, as its JSON gives it. Samples, their times and their nodes
 * are separate arrays that come in any order, so all are held until the end. */
#ifndef COLLAPSE_FORMATS_V8_PARSE_H
#define COLLAPSE_FORMATS_V8_PARSE_H

#include "collapse/common/json.h"
#include "collapse/common/microseconds.h"

#define V8_NO_ID INT64_MIN

struct v8_node {
    int64_t id;
    int64_t hits;
    int64_t line; /* From 1, or 0 if it is not known. */
    string_id name;
    string_id url;
};

struct v8_link {
    int64_t parent;
    int64_t child;
};

/* A value that cannot be read keeps its place in an array, as V8_NO_ID or NO_TIME. */
struct v8_profile {
    VEC(struct v8_node) nodes;
    VEC(struct v8_link) links;
    id_vec parents;       /* In the old, nested form: the position of each node's parent. */
    int64_vec samples;    /* The ids of their leaves. */
    int64_vec deltas;     /* The time from the sample before, or from the start. */
    int64_vec timestamps; /* What the old form has instead, if anything. */
    int64_t start;
    int64_t end;
};

#define V8_PROFILE_INIT ((struct v8_profile){.start = NO_TIME, .end = NO_TIME})

void v8_profile_free(struct v8_profile *profile);

/* Reads the member under the cursor, if it is one that a profile or a chunk has. */
void v8_read_member(struct json *json, struct v8_profile *profile);

/* The same for a member of a node, apart from its links. */
void v8_read_node_member(struct json *json, struct v8_node *node);

/* Reads the "head" of the old form. */
void v8_read_nested_nodes(struct json *json, struct v8_profile *profile);

/* Adds the next chunk. Returns false when memory runs out. */
bool v8_append(struct v8_profile *profile, const struct v8_profile *chunk);

#endif

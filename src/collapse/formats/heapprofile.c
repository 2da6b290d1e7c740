/* V8's sampled heap profiles: a tree of calls, each with the bytes that it allocated itself. */
#include "collapse/common/json_head.h"
#include "collapse/common/node_table.h"
#include "collapse/formats/v8/samples.h"
#include "collapse/reader.h"

struct heap_node {
    struct v8_node frame;
    struct decimal bytes;
};

struct heap_profile {
    VEC(struct heap_node) nodes;
    id_vec parents;
};

static void read_member(struct json *json, uint32_t position, void *context)
{
    struct heap_profile *heap = context;
    if (!profile_allocated(json->reading->profile, vec_extend(&heap->nodes, (size_t)position + 1)))
        return;
    struct heap_node *node = &heap->nodes.at[position];
    if (!json_key_is(json, "selfSize")) {
        v8_read_node_member(json, &node->frame);
    } else if (decimal_parse(json->text, &node->bytes) || node->bytes.digits < 0) {
        reading_skip(json->reading, "the size '%.*s' is not a number of bytes",
                     SPAN_QUOTE(json->text));
        node->bytes = WHOLE(0);
    }
}

/* The "samples" beside the tree list the same bytes again. */
static void read_document(struct json *json, void *context)
{
    struct heap_profile *heap = context;
    for (size_t document = json_object(json); json_next(json, document);)
        if (json_key_is(json, "head"))
            read_nested_nodes(json, &heap->parents, read_member, heap);
}

static void add_samples(struct reading *reading, struct heap_profile *heap)
{
    struct node_table table = {.reading = reading};
    size_t count = MIN(heap->nodes.count, heap->parents.count);
    for (size_t i = 0; i < count; i++)
        node_table_add(&table, SPAN(""), heap->parents.at[i],
                       v8_location(reading, &heap->nodes.at[i].frame));
    for (uint32_t i = 0; i < count && reading->profile->fault == RK_OK; i++) {
        struct sample sample = {0};
        if (heap->nodes.at[i].bytes.digits &&
            node_table_stack(&table, i, EMPTY_STACK, &sample.stack))
            reading_add(reading, WEIGHED(sample, heap->nodes.at[i].bytes));
    }
    node_table_free(&table);
}

static rk_status read_heapprofile(struct reading *reading)
{
    struct heap_profile heap = {0};
    profile_add_column(reading->profile, SPAN("space"), SPAN("bytes"));
    rk_status status = json_read(reading, read_document, &heap);
    if (status == RK_OK)
        add_samples(reading, &heap);
    vec_free(&heap.nodes);
    vec_free(&heap.parents);
    return status == RK_OK ? reading_status(reading) : status;
}

static enum bid bid_heapprofile(const struct head *head)
{
    bool fits = json_has_key(head->bytes, 1, "head") &&
                json_has_key(head->bytes, JSON_ANY_DEPTH, "selfSize");
    return fits ? BID_CERTAIN : BID_NONE;
}

const struct reader heapprofile_reader = {
    .name = "heapprofile",
    .summary = "V8 .heapprofile, from Node.js or Chrome",
    .bid = bid_heapprofile,
    .read = read_heapprofile,
};

/* GHC's time and allocation profile as JSON (+RTS -pj): a list of cost centres, and a tree whose
 * nodes each name one and hold their own costs. */
#include "collapse/common/json_head.h"
#include "collapse/common/node_table.h"
#include "collapse/formats/ghc/common.h"
#include "collapse/reader.h"

/* Each is a member of a node, and a column. */
static const struct {
    const char *name;
    const char *unit;
} MEASURES[] = {{"ticks", "count"}, {"alloc", "bytes"}, {"entries", "count"}};

enum { TICKS_COLUMN, ALLOC_COLUMN };

struct costs {
    uint32_t centre;                    /* Its id in `centre_ids`. */
    int64_t values[COUNT_OF(MEASURES)]; /* Negative if the file has something else than a count. */
};

struct ghc {
    struct intern centre_ids;
    id_vec centres; /* The location of each id, or 0. */
    id_vec parents;
    VEC(struct costs) nodes;
};

/* Names it "Module.label". */
static location_id add_centre(rk_profile *profile, struct function function, string_id label)
{
    struct buffer name = {0};
    buffer_add(&name, profile_string(profile, function.module));
    buffer_add_text(&name, function.module ? "." : "");
    buffer_add(&name, profile_string(profile, label));
    profile_allocated(profile, !name.failed);
    function.name = symbols_add_string(&profile->symbols, buffer_span(&name));
    buffer_free(&name);
    struct location location = {.function = symbols_add_function(&profile->symbols, function)};
    return symbols_add_location(&profile->symbols, location);
}

static void set_source(struct function *function, struct span place, const struct reading *reading)
{
    struct frame_facts facts = {0};
    ghc_parse_source(place, &facts);
    if (facts.file.size)
        function->file = symbols_add_string(&reading->profile->symbols, facts.file);
    if (reading->options->keep_call_sites)
        function->start_line = (int64_t)MIN(facts.line, INT64_MAX);
}

static void read_centre(struct json *json, struct ghc *ghc)
{
    rk_profile *profile = json->reading->profile;
    struct function function = {0};
    string_id label = 0;
    uint32_t id = 0;
    for (size_t object = json_object(json); json_next(json, object);) {
        if (json_key_is(json, "id"))
            id = intern_add(&ghc->centre_ids, json->text);
        else if (json_key_is(json, "label"))
            label = json_string(json);
        else if (json_key_is(json, "module"))
            function.module = json_string(json);
        else if (json_key_is(json, "src_loc"))
            set_source(&function, json->text, json->reading);
    }
    if (id && label && !json->is_broken &&
        profile_allocated(profile, vec_extend(&ghc->centres, (size_t)id + 1)))
        ghc->centres.at[id] = add_centre(profile, function, label);
}

static void read_node_member(struct json *json, uint32_t node, void *context)
{
    struct ghc *ghc = context;
    if (!profile_allocated(json->reading->profile, vec_extend(&ghc->nodes, (size_t)node + 1)))
        return;
    if (json_key_is(json, "id"))
        ghc->nodes.at[node].centre = intern_add(&ghc->centre_ids, json->text);
    for (size_t i = 0; i < COUNT_OF(MEASURES); i++)
        if (json_key_is(json, MEASURES[i].name))
            ghc->nodes.at[node].values[i] = json_integer(json, -1);
}

static void read_document(struct json *json, void *context)
{
    struct ghc *ghc = context;
    for (size_t document = json_object(json); json_next(json, document);) {
        if (json_key_is(json, "cost_centres"))
            for (size_t centres = json_array(json); json_next(json, centres);)
                read_centre(json, ghc);
        else if (json_key_is(json, "profile"))
            read_nested_nodes(json, &ghc->parents, read_node_member, ghc);
    }
    profile_allocated(json->reading->profile, !ghc->centre_ids.failed);
}

static void add_costs(struct node_table *table, uint32_t node, const struct costs *costs)
{
    struct decimal values[COUNT_OF(MEASURES)];
    bool has_costs = false;
    for (size_t i = 0; i < COUNT_OF(MEASURES); i++) {
        if (costs->values[i] < 0) {
            reading_skip(table->reading, "the '%s' of node %u is not a count", MEASURES[i].name,
                         node + 1);
            return;
        }
        values[i] = WHOLE(costs->values[i]);
        has_costs |= costs->values[i] > 0;
    }
    struct sample sample = {0};
    if (has_costs && node_table_stack(table, node, EMPTY_STACK, &sample.stack))
        reading_add(table->reading, &(struct observation){.sample = sample,
                                                          .values = values,
                                                          .value_count = COUNT_OF(values)});
    else if (has_costs)
        reading_skip(table->reading, "node %u, or one above it, names no listed cost centre",
                     node + 1);
}

static void add_tree(struct reading *reading, const struct ghc *ghc)
{
    for (size_t i = 0; i < COUNT_OF(MEASURES); i++)
        profile_add_column(reading->profile, span_of(MEASURES[i].name), span_of(MEASURES[i].unit));
    struct node_table table = {.reading = reading};
    for (uint32_t node = 0; node < ghc->nodes.count; node++) {
        const struct costs *costs = &ghc->nodes.at[node];
        location_id centre =
            costs->centre < ghc->centres.count ? ghc->centres.at[costs->centre] : 0;
        node_table_add(&table, SPAN(""), centre ? ghc->parents.at[node] : UNKNOWN_NODE, centre);
        add_costs(&table, node, costs);
    }
    node_table_free(&table);
    if (reading->profile->fault == RK_OK)
        ghc_choose_weight(reading, TICKS_COLUMN, ALLOC_COLUMN);
}

static rk_status read_ghc_json(struct reading *reading)
{
    struct ghc ghc = {0};
    rk_status status = json_read(reading, read_document, &ghc);
    if (status == RK_OK)
        add_tree(reading, &ghc);
    intern_free(&ghc.centre_ids);
    vec_free(&ghc.centres);
    vec_free(&ghc.parents);
    vec_free(&ghc.nodes);
    return status == RK_OK ? reading_status(reading) : status;
}

static enum bid bid_ghc_json(const struct head *head)
{
    struct span text = head->bytes;
    bool fits = json_has_key(text, 1, "cost_centres") || json_has_key(text, 1, "rts_arguments");
    return fits ? BID_CERTAIN : BID_NONE;
}

const struct reader ghc_json_reader = {
    .name = "ghc-json",
    .summary = "GHC .prof as JSON, from +RTS -pj",
    .bid = bid_ghc_json,
    .read = read_ghc_json,
};

/* One input being read: where a reader gets its text, puts its samples and reports trouble. */
#ifndef COLLAPSE_READING_H
#define COLLAPSE_READING_H

#include "collapse/input/text.h"
#include "model/profile.h"

/* Records that were skipped, and what was wrong with the first. */
struct damage {
    uint64_t count;
    uint64_t line; /* From 1, or 0 where the format has no lines. */
    char cause[200];
};

struct reading {
    rk_profile *profile;
    const rk_collapse_options *options;
    const char *name;
    struct input *input;
    rk_error *error; /* Its message gains the input's name later. */

    uint64_t line; /* The number of the line last taken. */
    struct damage damage;
    id_vec frames;        /* Pushed since the last stack was taken. */
    bool lines_are_calls; /* In a chart, a sample equal to the last is a new call. */

    struct text text;
    struct buffer block;
    struct span unread_lines;
    rk_status text_status;
};

void reading_free(struct reading *reading);

/* The value of a reader option: "" if it has none, and NULL if it was not given. */
const char *reading_option(const struct reading *reading, const char *key);

/* Lends the next line, without its line end, until the next call. False at the end, and also after
 * a failure to read or a fault in the profile, which reading_status() then reports. */
bool reading_next_line(struct reading *reading, struct span *line);

/* What a reader returns when it has run out of lines. */
rk_status reading_status(const struct reading *reading);

/* Reads all that is left into an empty buffer, which the caller frees. */
rk_status reading_take_all(struct reading *reading, struct buffer *bytes);

/* Counts a skipped record. The cause is a clause: "the count 'x' is not a number". */
void damage_add(struct damage *damage, uint64_t line, const char *format, ...) PRINTF_LIKE(3, 4);
#define reading_skip(reading, ...) damage_add(&(reading)->damage, (reading)->line, __VA_ARGS__)

/* Tells the user something about this input. */
#define reading_note(reading, format, ...)                                                         \
    profile_note((reading)->profile, "%s: " format, (reading)->name, __VA_ARGS__)

/* Says how many idle samples or threads were hidden, if any were. */
void reading_note_idle(struct reading *reading, uint64_t count, const char *noun);

/* The column of that name. It is added, with this unit, if there is none yet. */
int reading_column(struct reading *reading, struct span name, struct span unit);

/* Whether a stack may be this deep. If not, the profile has a fault. */
bool reading_allows_depth(struct reading *reading, size_t depth);

/* What a line of text says of one frame. Only the name is needed. */
struct frame_facts {
    struct span name;
    struct span module;
    struct span file;
    const char *joiner; /* If set, a call tree calls the frame MODULE JOINER NAME. */
    uint64_t address;
    uint64_t line;
    enum function_kind kind;
    bool is_unsymbolized;
    bool is_inlined;
    bool has_inlined_suffix; /* A dump is to end the name in "_[i]". */
};

/* The location of such a frame, under the name that the reader has made for it. */
location_id reading_location(struct reading *reading, string_id name,
                             const struct frame_facts *frame);

/* Push one more frame of the stack being read. */
void reading_push(struct reading *reading, location_id location);
void reading_push_name(struct reading *reading, struct span name);

enum frame_order { ROOT_FIRST, LEAF_FIRST };

/* Turns the pushed frames into a stack, and forgets them. */
stack_id reading_take_stack(struct reading *reading, enum frame_order order);

/* Adds a sample of a sampling profiler, with a value for each of `count` columns from
 * `first_column`. In a chart it follows the last, with which it shares all frames that are equal.
 * An empty stack becomes "[no stack]". */
void reading_add_values(struct reading *reading, struct sample sample, int first_column,
                        const struct decimal *values, size_t count);

/* The same for the first column alone. */
void reading_add(struct reading *reading, struct sample sample, struct decimal value);

/* The same as reading_add_values() for sample types other than the chosen one. They get no steps,
 * which in a chart would part two calls of the chosen type. */
void reading_add_uncharted(struct reading *reading, struct sample sample, int first_column,
                           const struct decimal *values, size_t count);

/* A time during which a traced stack was on top. */
struct stretch {
    struct sample sample;
    uint32_t lane;        /* Dense, from 0. Each lane's stretches must arrive in time order. */
    uint32_t continues;   /* Leading frames that are the same calls as in the lane's last. */
    struct decimal start; /* On an axis that all lanes share, with its 0 at or before them all. */
    struct decimal duration;
};

/* Adds the duration to the first column. In a chart, the stretch keeps its time. */
void reading_add_stretch(struct reading *reading, const struct stretch *stretch);

#endif

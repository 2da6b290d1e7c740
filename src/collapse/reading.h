/* One input being read: where a reader gets its text, puts its samples and reports trouble. */
#ifndef COLLAPSE_READING_H
#define COLLAPSE_READING_H

#include "collapse/input/text.h"
#include "model/recording.h"

/* Records that were skipped, and what was wrong with the first. */
struct damage {
    uint64_t count;
    uint64_t line;      /* From 1, or 0 where the format has no lines. */
    uint64_t last_line; /* That of the last such record. */
    char cause[200];
};

struct reading {
    rk_profile *profile;
    const rk_collapse_options *options;
    const char *name;
    struct input *input;
    int file; /* The regular file behind the input, for pread(), or -1. It may be compressed. */
    rk_error *error; /* Its message gains the input's name later. */

    uint64_t line; /* The number of the line last taken. */
    struct damage damage;
    bool has_frameless_threads; /* Its frames were understood, and some threads truly have none. */
    id_vec frames;              /* Pushed since the last stack was taken. */
    struct recording_traits traits; /* A reader sets those that hold for its format. */

    struct text text;
    struct buffer block;
    struct span unread_lines;
    rk_status text_status;
};

/* Fills `copy` from a caller's options of any version, or from NULL. */
rk_status collapse_options_copy(rk_collapse_options *copy, const rk_collapse_options *given,
                                rk_error *error);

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

/* The same for a sign that the result is wrong. The program prints it even under --quiet. */
#define reading_warn(reading, format, ...)                                                         \
    profile_note((reading)->profile, "warning: %s: " format, (reading)->name, __VA_ARGS__)

/* Says how many idle samples or threads were hidden, if any were. */
void reading_note_idle(struct reading *reading, uint64_t count, const char *noun);

/* The column of that name. It is added, with this unit, if there is none yet. */
int reading_column(struct reading *reading, struct span name, struct span unit);

/* The column that the options name, or NO_COLUMN if they name none that has been added. */
static inline int reading_chosen_column(const struct reading *reading)
{
    const char *name = reading->options->sample_type;
    return name ? profile_find_sample_type(reading->profile, span_of(name)) : NO_COLUMN;
}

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

/* The lane of a thread, for a sample. A reader names the thread of every sample, or of none. */
static inline lane_id reading_thread(struct reading *reading, const struct thread_facts *thread)
{
    return reading->profile->keeps_threads ? timeline_add_thread(reading->profile, thread) : 0;
}

static inline void reading_add(struct reading *reading, const struct observation *observation)
{
    recording_add(reading->profile, observation);
}

/* An empty profile that keeps what the options ask for. NULL when memory runs out. */
rk_profile *reading_new_profile(const rk_collapse_options *options);

#endif

/* What a format provides. Each is one file in formats/ and one row of the table in formats.c. A
 * large one keeps its parts in a folder of its own. */
#ifndef COLLAPSE_READER_H
#define COLLAPSE_READER_H

#include "collapse/reading.h"

/* The start of an input. If no reader bids for it, they are asked again with a longer one. */
struct head {
    struct span bytes;
    struct span lines; /* The whole lines of `bytes`, each ending in "\n". */
    bool is_whole;     /* Nothing follows. */
};

/* The highest bid wins, and of equal ones the first in the table. */
enum bid {
    BID_NONE,
    BID_WEAK,   /* It could be this format, if no other knows better. */
    BID_LIKELY, /* It has a whole record of this format. */
    BID_CERTAIN /* It has this format's own header or signature. */
};

struct reader {
    const char *name;
    const char *summary;
    const char *options; /* The keys of its reader options, with spaces between, or NULL. */
    enum bid (*bid)(const struct head *head);
    /* Fills reading->profile. Its first column weighs it, unless the reader sets another. */
    rk_status (*read)(struct reading *reading);
};

/* The reader of that name, or else the one that bids highest for the input. */
rk_status choose_reader(const struct reader **reader, const char *name, struct input *input,
                        rk_error *error);

/* Refuses a key that no reader knows. */
rk_status check_reader_options(const char *const *options, rk_error *error);

#endif

/* Files that are still being written. A signal that stops the program removes them first. */
#ifndef PIPELINE_PARTIAL_H
#define PIPELINE_PARTIAL_H

#include <stdio.h>

/* Ends the name of such a file. */
#define PARTIAL_SUFFIX ".rekindle-part"

struct partial;

/* Call it once, before any thread is started. */
void remove_partials_on_signals(void);

/* Makes an empty file in the folder of `target`, or returns NULL with errno set. The caller closes
 * `*file`, and then ends the partial in one of two ways. */
struct partial *partial_begin(const char *target, FILE **file);

/* Returns 0, or else removes the file and returns -1 with errno set. */
int partial_rename(struct partial *partial, const char *target);
void partial_discard(struct partial *partial);

#endif

/* drop_frames and keep_frames: the functions that a pprof file asks not to be shown. */
#ifndef COLLAPSE_FORMATS_PPROF_DROP_H
#define COLLAPSE_FORMATS_PPROF_DROP_H

#include "collapse/formats/pprof/file.h"
#include "util/regex.h"

/* Either pattern may be NULL. */
struct drop_rule {
    struct regex *drop;
    struct regex *keep;
};

/* What goes wrong in these two is a fault of the file. */
void drop_rule_read(struct drop_rule *rule, struct pprof_file *file);
bool drop_rule_matches(const struct drop_rule *rule, struct pprof_file *file, struct span name);

void drop_rule_free(struct drop_rule *rule);

#endif

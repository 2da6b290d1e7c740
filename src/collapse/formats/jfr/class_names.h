/* Class names as Java source spells them. */
#ifndef COLLAPSE_FORMATS_JFR_CLASS_NAMES_H
#define COLLAPSE_FORMATS_JFR_CLASS_NAMES_H

#include "util/buffer.h"

/* "[Ljava/lang/String;" gives "java.lang.String[]". A hidden class, such as a lambda's, loses the
 * numbers that the JVM gives it anew in each run. */
void buffer_add_class_name(struct buffer *buffer, struct span name);

#endif

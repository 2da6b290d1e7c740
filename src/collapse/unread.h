/* Files that are known and not read. Naming one saves it from being misread as folded text. */
#ifndef COLLAPSE_UNREAD_H
#define COLLAPSE_UNREAD_H

#include "collapse/reader.h"

/* Fails, with the format's name and what to do instead, if the input is one of these. */
rk_status refuse_unread_format(const struct head *head, rk_error *error);

#endif

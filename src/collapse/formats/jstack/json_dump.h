/* What `jcmd PID Thread.dump_to_file -format=json` writes, once or several times over. */
#ifndef COLLAPSE_FORMATS_JSTACK_JSON_DUMP_H
#define COLLAPSE_FORMATS_JSTACK_JSON_DUMP_H

#include "collapse/formats/jstack/threads.h"

#define JSON_DUMP_KEY "threadDump"

rk_status java_read_json_dumps(struct java_threads *threads);

#endif

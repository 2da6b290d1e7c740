/* librekindle: flame graphs and charts, with repair of truncated stacks.
 *
 *     bytes -collapse-> profile -guess-> -filter-> -build-> tree -layout-> picture -render-> image
 *                                                  -export-> folded text, pprof
 *                                                  -report-> tables, a gate
 *
 * base.h has the conventions for errors, ownership and threads. */
#ifndef REKINDLE_REKINDLE_H
#define REKINDLE_REKINDLE_H

#include <rekindle/builder.h>
#include <rekindle/collapse.h>
#include <rekindle/export.h>
#include <rekindle/filter.h>
#include <rekindle/guess.h>
#include <rekindle/layout.h>
#include <rekindle/render.h>
#include <rekindle/report.h>
#include <rekindle/runs.h>
#include <rekindle/samples.h>
#include <rekindle/tree.h>
#include <rekindle/trends.h>

#endif
